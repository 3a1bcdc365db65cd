import { ArrowUp, Square } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import type { AskScope } from '#shared/api/assistant.ts';
import { isPhone } from '../client/client.ts';
import { useOperation } from '../client/operations.ts';
import { usePlace } from '../frame/navigation.ts';
import { IconButton } from '../ui/button.tsx';
import { Select } from '../ui/select.tsx';
import { useDraft } from './draft.ts';
import styles from './assistant.module.css';

interface ComposerProps {
  scope: AskScope;
  /** Undefined once a conversation has begun, as it keeps its scope. */
  onScope: ((scope: AskScope) => void) | undefined;
  /** Says whether a model took the question. If none did, it stays in the field. */
  onAsk: (question: string) => Promise<boolean>;
  /** Given while an answer is under way. */
  onStop: (() => void) | undefined;
}

export function Composer({ scope, onScope, onAsk, onStop }: ComposerProps) {
  const draft = useDraft();
  const model = useOperation('assistant.model').data;

  async function submit() {
    if (onStop || !draft.trim()) return;
    useDraft.setState('');
    if (!(await onAsk(draft))) useDraft.setState((typed) => typed || draft);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Escape') onStop?.();
    if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    void submit();
  }

  return (
    <div className={styles.composer}>
      <textarea
        aria-label="Your question"
        placeholder={onScope ? 'Ask about your history' : 'Ask a follow-up'}
        autoFocus={!isPhone}
        autoComplete="off"
        spellCheck={false}
        enterKeyHint="send"
        value={draft}
        onChange={(event) => useDraft.setState(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className={styles.controls}>
        <ScopeSelect scope={scope} onScope={onScope} />
        <span className={styles.model}>{model}</span>
        {onStop ? (
          <IconButton icon={Square} label="Stop" variant="default" onPress={onStop} />
        ) : (
          <IconButton
            icon={ArrowUp}
            label="Send"
            variant="primary"
            isDisabled={!draft.trim()}
            onPress={submit}
          />
        )}
      </div>
    </div>
  );
}

function valueOf(scope: AskScope): string {
  if (scope.kind === 'everything') return scope.kind;
  return scope.kind === 'chat' ? `chat ${scope.chatId}` : `project ${scope.projectId}`;
}

function ScopeSelect({ scope, onScope }: Pick<ComposerProps, 'scope' | 'onScope'>) {
  const open = usePlace((place) => place.reading?.chat);
  const chatId = scope.kind === 'chat' ? scope.chatId : open;
  const chat = useOperation('chats.open', { chat: chatId ?? '' }, { enabled: Boolean(chatId), live: false })
    .data?.chat;
  const projects = useOperation('projects.list').data ?? [];
  const choices: Array<[string, AskScope]> = [
    ['Everything', { kind: 'everything' }],
    ...(chatId ? [[`Chat: ${chat?.title ?? '…'}`, { kind: 'chat', chatId }] as [string, AskScope]] : []),
    ...projects.map(({ id, name, private: isPrivate }): [string, AskScope] => [
      isPrivate ? `${name} (private)` : name,
      { kind: 'project', projectId: id },
    ]),
  ];
  return (
    <Select
      label="Ask about"
      hideLabel
      isDisabled={!onScope}
      options={choices.map(([label, choice]) => ({ label, value: valueOf(choice) }))}
      value={valueOf(scope)}
      onChange={(value) => onScope?.(choices.find(([, choice]) => valueOf(choice) === value)?.[1] ?? scope)}
    />
  );
}
