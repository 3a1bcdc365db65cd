import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { app, Menu, nativeTheme, Tray } from 'electron';
import { AfterwordError } from '#shared/errors.ts';
import { autostartEntry, HIDDEN_FLAG } from './autostart.ts';
import { iconFile } from './icons.ts';
import type { MainWindow } from './main-window.ts';
import { savedState } from './saved-state.ts';

let tray: Tray | undefined;

/** Brings the theme and the tray icon in line with the saved preferences. */
export function applyPreferences(window: MainWindow): void {
  const { theme, stayInTray } = savedState();
  nativeTheme.themeSource = theme;
  if (stayInTray) {
    tray ??= createTray(window);
  } else {
    tray?.destroy();
    tray = undefined;
  }
}

function createTray(window: MainWindow): Tray {
  const icon = new Tray(iconFile(process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png'));
  icon.setToolTip('Afterword');
  icon.on('click', () => window.show());
  icon.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Open Afterword', click: () => window.show() },
      { label: 'Search…', click: () => window.show({ kind: 'menu', action: 'palette' }) },
      { label: 'Lock', click: () => window.show({ kind: 'menu', action: 'lock' }) },
      { type: 'separator' },
      { role: 'quit' },
    ]),
  );
  return icon;
}

export function setStartAtLogin(on: boolean): void {
  const args = [...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN_FLAG];
  if (process.platform !== 'linux') {
    app.setLoginItemSettings({ openAtLogin: on, args });
    // macOS can turn an unsigned app down without a word.
    if (app.getLoginItemSettings({ args }).openAtLogin === on) return;
    throw new AfterwordError(
      'forbidden',
      "The system did not allow that. Change it in the system's list of login items.",
    );
  }

  const file = path.join(
    process.env.XDG_CONFIG_HOME || path.join(os.homedir(), '.config'),
    'autostart/afterword.desktop',
  );
  if (!on) return fs.rmSync(file, { force: true });
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, autostartEntry([process.execPath, ...args]));
}

export function startedAtLogin(): boolean {
  return process.platform === 'darwin'
    ? app.getLoginItemSettings().wasOpenedAtLogin
    : process.argv.includes(HIDDEN_FLAG);
}
