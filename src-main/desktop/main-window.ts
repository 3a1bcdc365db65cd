import path from 'node:path';
import { BrowserWindow, Menu, nativeTheme, screen, shell } from 'electron';
import type { Rectangle, Session, WebContents } from 'electron';
import type { ShellEvent } from '#shared/api/desktop.ts';
import type { Invoke, RpcRequest } from '#shared/api/rpc.ts';
import { rpcServer } from '#shared/api/rpc.ts';
import { EVENT_CHANNEL, LISTENING_CHANNEL, RPC_CHANNEL } from './channels.ts';
import { iconFile } from './icons.ts';
import { APP_URL } from './pages.ts';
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
    // Handled on the page itself, which can never navigate or embed a frame, so no other sender exists.
    page.ipc.handle(RPC_CHANNEL, (_, request: RpcRequest) => server.receive(request));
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

function confine(page: WebContents): void {
  page.on('will-navigate', (event) => {
    if (event.url !== page.getURL()) event.preventDefault();
  });
  page.setWindowOpenHandler(({ url }) => {
    if (['https:', 'http:', 'mailto:'].includes(URL.parse(url)?.protocol ?? '')) void shell.openExternal(url);
    return { action: 'deny' };
  });
}

function addContextMenu(page: WebContents): void {
  page.on('context-menu', (_, { isEditable, selectionText }) => {
    if (isEditable)
      Menu.buildFromTemplate([
        { role: 'cut' },
        { role: 'copy' },
        { role: 'paste' },
        { role: 'selectAll' },
      ]).popup();
    else if (selectionText) Menu.buildFromTemplate([{ role: 'copy' }]).popup();
  });
}
