import {
  Archive,
  BookOpen,
  CalendarRange,
  FileDiff,
  House,
  Keyboard,
  KeyRound,
  Lock,
  Pin,
  Search,
  Settings,
  Sparkles,
} from 'lucide-react';
import { useEffect } from 'react';
import type { ShellEvent } from '#shared/api/desktop.ts';
import { parseLink } from '#shared/links.ts';
import { bridge, isPhone } from '../client/client.ts';
import { choosePath } from '../client/files.ts';
import { lazyComponent } from '../ui/lazy.ts';
import { openDialog } from '../ui/overlays.ts';
import type { Action } from '../ui/overlays.ts';
import { toast } from '../ui/toast.ts';
import { handleShortcut, runShortcut, useActions } from './actions.ts';
import { HOME, navigate, openChat, openSettings } from './navigation.ts';
import { SHORTCUTS } from './shortcuts.ts';

export const Palette = lazyComponent(() => import('./palette.tsx'), 'Palette');
const ShortcutsDialog = lazyComponent(() => import('./shortcuts-dialog.tsx'), 'ShortcutsDialog');

export function openPalette(): void {
  openDialog((close) => <Palette onClose={close} />);
}

async function openFileView(): Promise<void> {
  const file = await choosePath({ kind: 'open', title: 'Show the chats behind a file' });
  if (file) navigate({ name: 'file', file });
}

const EVERYWHERE: Action[] = [
  { ...SHORTCUTS.palette, run: openPalette },
  { ...SHORTCUTS.back, run: () => history.back() },
  { ...SHORTCUTS.forward, run: () => history.forward() },
  { ...SHORTCUTS.search, icon: Search, run: () => navigate({ name: 'search' }) },
  { ...SHORTCUTS.ask, icon: Sparkles, run: () => navigate({ name: 'ask' }) },
  { ...SHORTCUTS.home, icon: House, run: () => navigate(HOME) },
  { label: 'Pinned chats', icon: Pin, run: () => navigate({ name: 'chats', filter: { shelf: 'pinned' } }) },
  {
    label: 'Archived chats',
    icon: Archive,
    run: () => navigate({ name: 'chats', filter: { shelf: 'archived' } }),
  },
  { label: 'Memory', icon: BookOpen, run: () => navigate({ name: 'memory' }) },
];

const AT_THE_COMPUTER: Action[] = [
  { label: 'Digest', icon: CalendarRange, run: () => navigate({ name: 'digest' }) },
  { label: 'Show the chats behind a file…', icon: FileDiff, run: openFileView },
  { label: 'Secrets', icon: KeyRound, run: () => navigate({ name: 'secrets' }) },
  { ...SHORTCUTS.settings, icon: Settings, run: () => openSettings() },
  { ...SHORTCUTS.lock, icon: Lock, run: async () => (await import('../locking/lock-now.tsx')).lockNow() },
  {
    ...SHORTCUTS.shortcuts,
    icon: Keyboard,
    run: () => openDialog((close) => <ShortcutsDialog onClose={close} />),
  },
];

/** Answers the keyboard, the native menus and links. */
export function useWindowActions(): void {
  useActions('window', () => (isPhone ? EVERYWHERE : [...EVERYWHERE, ...AT_THE_COMPUTER]));
  useEffect(() => {
    addEventListener('keydown', handleShortcut);
    const stopListening = bridge?.onEvent(handleShellEvent);
    return () => {
      removeEventListener('keydown', handleShortcut);
      stopListening?.();
    };
  }, []);
}

function handleShellEvent(event: ShellEvent): void {
  if (event.kind === 'menu') runShortcut(SHORTCUTS[event.action].keys);
  if (event.kind !== 'link') return;
  const reading = parseLink(event.url);
  if (reading) openChat(reading);
  else toast('That is not a link to a chat.', { isError: true });
}
