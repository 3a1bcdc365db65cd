import {
  Archive,
  ArchiveRestore,
  Copy,
  Download,
  FolderInput,
  Link,
  Pencil,
  Pin,
  PinOff,
  Sparkles,
  Trash2,
} from 'lucide-react';
import { linkTo } from '#shared/links.ts';
import type { ChatSummary } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { call, isPhone } from '../client/client.ts';
import { perform } from '../client/operations.ts';
import { closeChat, navigate, usePlace } from '../frame/navigation.ts';
import { SHORTCUTS } from '../frame/shortcuts.ts';
import { lazyComponent } from '../ui/lazy.ts';
import { openDialog } from '../ui/overlays.ts';
import type { Action } from '../ui/overlays.ts';
import { copyText, toast, toastError } from '../ui/toast.ts';

const RenameDialog = lazyComponent(() => import('./rename-dialog.tsx'), 'RenameDialog');
const MoveDialog = lazyComponent(() => import('./move-dialog.tsx'), 'MoveDialog');

/** What can be done to one chat or to many. `onDone` hears when they may have left the list. */
export function organisingActions(
  chats: string[],
  { pinned, archived }: Pick<ChatSummary, 'pinned' | 'archived'>,
  onDone = () => {},
) {
  async function setArchived() {
    const { changed } = await call('chats.mark', { chats, mark: 'archived', on: !archived });
    const undo = () => perform('chats.mark', { chats: changed, mark: 'archived', on: archived, alone: true });
    onDone();
    toast(`${count(chats.length, 'chat')} ${archived ? 'taken out of the archive' : 'archived'}`, {
      ...(changed.length > 0 && { action: { label: 'Undo', run: undo } }),
    });
  }
  async function remove() {
    if (!(await (await import('../erasure/ask.tsx')).askToDelete({ chats }))) return;
    onDone();
    if (chats.includes(usePlace.getState().reading?.chat ?? '')) closeChat({ replace: true });
  }
  return {
    pin: {
      ...SHORTCUTS.pin,
      ...(pinned ? { label: 'Unpin', icon: PinOff } : { icon: Pin }),
      run: () => perform('chats.mark', { chats, mark: 'pinned', on: !pinned }).then(onDone),
    },
    archive: {
      ...SHORTCUTS.archive,
      ...(archived ? { label: 'Unarchive', icon: ArchiveRestore } : { icon: Archive }),
      run: () => setArchived().catch(toastError),
    },
    move: {
      ...SHORTCUTS.move,
      icon: FolderInput,
      run: () =>
        call('chats.foldedWith', { chats }).then(
          (folded) =>
            openDialog((close) => (
              <MoveDialog
                chats={chats}
                folded={Object.values(folded).flat()}
                onClose={close}
                onMoved={onDone}
              />
            )),
          toastError,
        ),
    },
    export: {
      label: 'Export…',
      icon: Download,
      run: () => exportRows(chats).catch(toastError),
    },
    delete: { ...SHORTCUTS.delete, icon: Trash2, danger: true, run: remove },
  } satisfies Record<string, Action>;
}

/** One chat is exported as it is read. A selection takes along all that its rows stand for. */
async function exportRows(chats: string[]): Promise<void> {
  const folded = chats.length > 1 ? Object.values(await call('chats.foldedWith', { chats })).flat() : [];
  (await import('../backup/export-chats.tsx')).askToExport([...chats, ...folded]);
}

export function askToRename(chat: ChatSummary): void {
  openDialog((close) => <RenameDialog chat={chat} onClose={close} />);
}

export function chatMenu(chat: ChatSummary): Action[][] {
  const ask = {
    label: chat.source === 'assistant' ? 'Ask a follow-up' : 'Ask about this chat',
    icon: Sparkles,
    run: () => navigate({ name: 'ask', scope: { kind: 'chat', chatId: chat.id } }),
  };
  if (isPhone) return [[ask]];

  const organise = organisingActions([chat.id], chat);
  const rename = {
    ...SHORTCUTS.rename,
    icon: Pencil,
    run: () => askToRename(chat),
  };
  const copy = {
    label: 'Copy as Markdown',
    icon: Copy,
    run: () => copyAsMarkdown(chat.id).catch(toastError),
  };
  const copyLink = { label: 'Copy link', icon: Link, run: () => copyText(linkTo(chat.id), 'Link copied') };
  return [
    [rename, organise.move, organise.pin, organise.archive],
    [ask, copy, copyLink, organise.export],
    [organise.delete],
  ];
}

async function copyAsMarkdown(chat: string): Promise<void> {
  // It brings the Markdown parser, which the list must not wait for.
  const { chatAsMarkdown } = await import('#shared/transcript.ts');
  copyText(chatAsMarkdown(await call('chats.get', { chat })));
}
