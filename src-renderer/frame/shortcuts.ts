/** No single key sends or destroys anything. */
export const SHORTCUT_GROUPS = {
  Anywhere: {
    palette: { keys: 'Mod+K', label: 'Search or run a command' },
    search: { keys: '/', label: 'Search all chats' },
    ask: { keys: 'Mod+J', label: 'Ask' },
    home: { keys: 'Mod+Shift+H', label: 'Home' },
    back: { keys: 'Mod+[', label: 'Back' },
    forward: { keys: 'Mod+]', label: 'Forward' },
    settings: { keys: 'Mod+,', label: 'Settings' },
    lock: { keys: 'Mod+Shift+L', label: 'Lock' },
    shortcuts: { keys: '?', label: 'Keyboard shortcuts' },
  },
  'In the list': {
    nextChat: { keys: 'J', label: 'Next chat' },
    previousChat: { keys: 'K', label: 'Previous chat' },
    read: { keys: 'Enter', label: 'Move into the chat' },
    select: { keys: 'Space', label: 'Select' },
    extend: { keys: 'Shift+ArrowDown', label: 'Select more' },
    selectAll: { keys: 'Mod+A', label: 'Select all' },
    menu: { keys: 'Shift+F10', label: 'Show the menu' },
  },
  'In a chat': {
    find: { keys: 'Mod+F', label: 'Find in chat' },
    nextPrompt: { keys: 'N', label: 'Next prompt' },
    previousPrompt: { keys: 'P', label: 'Previous prompt' },
    outline: { keys: 'O', label: 'Outline of prompts' },
    brief: { keys: 'V', label: 'Only prompts and final answers' },
    source: { keys: 'S', label: 'Show the source' },
    close: { keys: 'Escape', label: 'Close the chat' },
  },
  Organising: {
    rename: { keys: 'F2', label: 'Rename…' },
    pin: { keys: 'Shift+P', label: 'Pin' },
    archive: { keys: 'Shift+A', label: 'Archive' },
    move: { keys: 'Shift+M', label: 'Move to project…' },
    delete: { keys: 'Mod+Backspace', label: 'Delete…' },
  },
};

export const SHORTCUTS = {
  ...SHORTCUT_GROUPS.Anywhere,
  ...SHORTCUT_GROUPS['In the list'],
  ...SHORTCUT_GROUPS['In a chat'],
  ...SHORTCUT_GROUPS.Organising,
};
