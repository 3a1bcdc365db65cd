import { Copy, Eraser, Search, Trash2 } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { RefObject } from 'react';
import type { ChatSummary, Message } from '#shared/model.ts';
import { messageAsMarkdown } from '#shared/transcript.ts';
import { call, isPhone } from '../client/client.ts';
import { askToDelete, askToForget } from '../erasure/ask.tsx';
import { useActions } from '../frame/actions.ts';
import { navigate } from '../frame/navigation.ts';
import { SHORTCUTS } from '../frame/shortcuts.ts';
import { ActionBar } from '../ui/action-bar.tsx';
import { copyText, toastError } from '../ui/toast.ts';

export function SelectedMessages({
  chat,
  keys,
  onClear,
}: {
  chat: ChatSummary;
  keys: number[];
  onClear: () => void;
}) {
  const withMessages = (use: (messages: Message[]) => unknown) => () =>
    call('chats.messages', { chat: chat.id, keys }).then(
      (found) => use(keys.flatMap((key) => found[key] ?? [])),
      toastError,
    );
  const actions = [
    {
      label: 'Copy',
      icon: Copy,
      run: withMessages((messages) =>
        copyText(messages.map((message) => messageAsMarkdown(message, chat.source)).join('\n\n')),
      ),
    },
    {
      ...SHORTCUTS.delete,
      icon: Trash2,
      run: withMessages(
        async (messages) => (await askToDelete({ messages: messages.map(({ id }) => id) })) && onClear(),
      ),
    },
  ];
  useActions('selection', () => [...actions, { label: 'Clear the selection', keys: 'Escape', run: onClear }]);
  return <ActionBar summary={`${keys.length} selected`} actions={actions} onClear={onClear} />;
}

export function SelectedText({ within }: { within: RefObject<HTMLElement | null> }) {
  const [text, setText] = useState('');
  useEffect(() => {
    function read() {
      const selection = getSelection();
      setText(selection && within.current?.contains(selection.anchorNode) ? selection.toString().trim() : '');
    }
    document.addEventListener('selectionchange', read);
    return () => document.removeEventListener('selectionchange', read);
  }, [within]);

  const actions =
    text && !isPhone
      ? [
          { label: 'Search for this', icon: Search, run: () => navigate({ name: 'search', query: text }) },
          { label: 'Remove everywhere…', icon: Eraser, run: () => askToForget(text) },
        ]
      : [];
  useActions('selection', () => actions);
  return actions.length > 0 && <ActionBar actions={actions} />;
}
