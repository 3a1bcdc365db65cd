import { app, Menu } from 'electron';
import type { MenuItemConstructorOptions as Item, WebContents } from 'electron';
import type { MenuAction } from '#shared/api/desktop.ts';

const SEPARATOR: Item = { type: 'separator' };
const EDITING: Item[] = [{ role: 'cut' }, { role: 'copy' }, { role: 'paste' }, { role: 'selectAll' }];

export function applicationMenu(perform: (action: MenuAction) => void): Menu {
  const mac = process.platform === 'darwin';
  const only = (condition: boolean, ...items: Item[]) => (condition ? items : []);
  // A key that the page has handled never reaches the menu, so nothing happens twice.
  const item = (label: string, action: MenuAction, accelerator?: string): Item => ({
    label,
    accelerator,
    click: () => perform(action),
  });
  const settings = item('Settings…', 'settings', 'CmdOrCtrl+,');

  return Menu.buildFromTemplate([
    ...only(mac, {
      role: 'appMenu',
      submenu: [
        { role: 'about' },
        SEPARATOR,
        settings,
        SEPARATOR,
        { role: 'services' },
        SEPARATOR,
        { role: 'hide' },
        { role: 'hideOthers' },
        SEPARATOR,
        { role: 'quit' },
      ],
    }),
    {
      label: '&File',
      submenu: [
        ...only(!mac, settings),
        item('Lock', 'lock', 'CmdOrCtrl+Shift+L'),
        SEPARATOR,
        { role: 'close' },
        ...only(!mac, { role: 'quit' }),
      ],
    },
    {
      label: '&Edit',
      submenu: [
        { role: 'undo' },
        { role: 'redo' },
        SEPARATOR,
        ...EDITING,
        SEPARATOR,
        item('Find in Chat', 'find', 'CmdOrCtrl+F'),
      ],
    },
    {
      label: '&View',
      submenu: [
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        { role: 'zoomOut' },
        SEPARATOR,
        { role: 'togglefullscreen' },
        ...only(!app.isPackaged, { role: 'toggleDevTools' }),
      ],
    },
    {
      label: '&Go',
      submenu: [
        item('Search or Run a Command…', 'palette', 'CmdOrCtrl+K'),
        item('Search All Chats', 'search', 'CmdOrCtrl+Shift+F'),
        item('Ask', 'ask', 'CmdOrCtrl+J'),
        SEPARATOR,
        item('Home', 'home', 'CmdOrCtrl+Shift+H'),
        item('Back', 'back', 'CmdOrCtrl+['),
        item('Forward', 'forward', 'CmdOrCtrl+]'),
      ],
    },
    ...only(mac, { role: 'windowMenu' }),
    { role: 'help', submenu: [item('Keyboard Shortcuts', 'shortcuts'), ...only(!mac, { role: 'about' })] },
  ]);
}

export function addContextMenu(page: WebContents): void {
  page.on('context-menu', (_, { isEditable, selectionText }) => {
    if (isEditable) Menu.buildFromTemplate(EDITING).popup();
    else if (selectionText) Menu.buildFromTemplate([{ role: 'copy' }]).popup();
  });
}
