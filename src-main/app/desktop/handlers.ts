import os from 'node:os';
import { app, dialog, shell } from 'electron';
import type { desktopOperations } from '#shared/api/desktop.ts';
import type { Handlers } from '#shared/api/operation.ts';
import type { MainWindow } from './main-window.ts';
import { applyPreferences, setStartAtLogin } from './presence.ts';
import { savedState, saveState } from './saved-state.ts';

export function desktopHandlers(window: MainWindow): Handlers<typeof desktopOperations, 'desktop'> {
  return {
    'desktop.preferences': () => {
      const { theme, stayInTray, startAtLogin } = savedState();
      return { theme, stayInTray, startAtLogin, version: app.getVersion() };
    },
    'desktop.setPreferences': (changes) => {
      if (changes.startAtLogin !== undefined) setStartAtLogin(changes.startAtLogin);
      saveState(changes);
      applyPreferences(window);
    },
    'desktop.home': () => os.homedir(),
    'desktop.choosePath': async ({ kind, title, suggestion: defaultPath }) => {
      if (kind === 'save') return (await dialog.showSaveDialog({ title, defaultPath })).filePath || null;
      const { filePaths } = await dialog.showOpenDialog({
        title,
        defaultPath,
        properties:
          kind === 'folder' ? ['openDirectory', 'createDirectory', 'showHiddenFiles'] : ['openFile'],
      });
      return filePaths[0] ?? null;
    },
    'desktop.showFile': ({ path }) => shell.showItemInFolder(path),
  };
}
