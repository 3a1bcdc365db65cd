import path from 'node:path';
import { BrowserWindow, nativeTheme, screen } from 'electron';
import type { Rectangle, Session } from 'electron';
import type { ShellEvent } from '#shared/api/desktop.ts';
import type { Invoke, RpcRequest } from '#shared/api/rpc.ts';
import { rpcServer } from '#shared/api/rpc.ts';
import { EVENT_CHANNEL, LISTENING_CHANNEL, RPC_CHANNEL } from './channels.ts';
import { iconFile } from './icons.ts';
import { addContextMenu } from './menu.ts';
import { APP_URL, confine, isOurPage } from './pages.ts';
import { savedState, saveState } from './saved-state.ts';

const USUAL_SIZE = { width: 1320, height: 860 };

/** The app's one window, which is opened again when needed after the user has closed it. */
export class MainWindow {
  readonly #session: Session;
  readonly #invoke: Invoke;
  #open: { window: BrowserWindow; listening: Promise<void> } | undefined;

  constructor(session: Session, invoke: Invoke) {
    this.#session = session;
    this.#invoke = invoke;
  }

  /** Brings the window forward, and passes the event on once the page is listening. */
  show(event?: ShellEvent): void {
    const { window, listening } = (this.#open ??= this.#create());
    if (window.isMinimized()) window.restore();
    window.show();
    if (event) void listening.then(() => window.webContents.send(EVENT_CHANNEL, event));
  }

  #create() {
    const { bounds, maximized } = savedState();
    const window = new BrowserWindow({
      ...(bounds && isOnScreen(bounds) ? bounds : USUAL_SIZE),
      minWidth: 480,
      minHeight: 420,
      title: 'Afterword',
      icon: iconFile('window.png'),
      backgroundColor: nativeTheme.shouldUseDarkColors ? '#1b1b1d' : '#ffffff',
      webPreferences: {
        session: this.#session,
        preload: path.join(import.meta.dirname, 'preload.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    });
    if (maximized) window.maximize();
    window.on('close', () =>
      saveState({ bounds: window.getNormalBounds(), maximized: window.isMaximized() }),
    );
    window.on('closed', () => (this.#open = undefined));

    const page = window.webContents;
    const server = rpcServer(this.#invoke);
    page.ipc.handle(RPC_CHANNEL, ({ senderFrame }, request: RpcRequest) => {
      if (!isOurPage(senderFrame)) throw new Error("Only Afterword's own page may call it.");
      return server.receive(request);
    });
    const listening = new Promise<void>((resolve) => page.ipc.once(LISTENING_CHANNEL, () => resolve()));
    confine(page);
    addContextMenu(page);
    void page.loadURL(APP_URL);
    return { window, listening };
  }
}

function isOnScreen({ x, y, width, height }: Rectangle): boolean {
  return screen
    .getAllDisplays()
    .some(
      ({ workArea: area }) =>
        x < area.x + area.width && x + width > area.x && y < area.y + area.height && y + height > area.y,
    );
}
