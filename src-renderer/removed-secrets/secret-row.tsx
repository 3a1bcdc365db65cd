import { clsx } from 'clsx';
import { FolderOpen } from 'lucide-react';
import { Button as AriaButton } from 'react-aria-components';
import type { RemovedSecret } from '#shared/api/removed-secrets.ts';
import { whereSeen } from '#shared/removed-secrets.ts';
import { showFile } from '../client/files.ts';
import { perform, useOperation } from '../client/operations.ts';
import { navigate, openChat, usePlace } from '../frame/navigation.ts';
import { IconButton } from '../ui/button.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { Badge, SourceIcon } from '../ui/marks.tsx';
import { RelativeTime } from '../ui/time.tsx';
import styles from './secrets.module.css';

export function SecretRow(secret: RemovedSecret) {
  const { kind, title, source, times, at, rotated } = secret;
  const isOpen = usePlace(({ reading }) => 'messageId' in secret && reading?.message === secret.messageId);
  const isGone = 'deletedFrom' in secret || ('seen' in secret && secret.messageId === null);
  function tick(ticked: boolean) {
    if ('noteId' in secret) return perform('secrets.tickNote', { note: secret.noteId, rotated: ticked });
    if ('seen' in secret) return perform('secrets.tickSeen', { seen: secret.seen, rotated: ticked });
    if ('chatId' in secret) return perform('secrets.tick', { chat: secret.chatId, kind, rotated: ticked });
    return perform('secrets.tickDeleted', { from: secret.deletedFrom, kind, rotated: ticked });
  }
  function open() {
    if ('noteId' in secret) navigate({ name: 'memory', note: secret.noteId });
    if ('chatId' in secret && secret.messageId) openChat({ chat: secret.chatId, message: secret.messageId });
  }
  return (
    <div className={styles.row} data-rotated={rotated} data-open={isOpen}>
      <Checkbox
        aria-label={`Rotated: ${kind} in ${title}`}
        isSelected={rotated}
        onChange={(ticked) => void tick(ticked)}
      />
      <AriaButton className={styles.finding} onPress={open} isDisabled={isGone}>
        <span className={styles.line}>
          <strong className="truncate">{kind}</strong>
          {times > 1 && (
            <span className="muted">
              {times} {'seen' in secret ? 'chats' : 'times'}
            </span>
          )}
          {'seen' in secret && (
            <span className={clsx(styles.step, 'muted truncate')}>{whereSeen(secret)}</span>
          )}
        </span>
        <span className={styles.origin}>
          <SourceIcon source={source} />
          <span className="truncate">{title}</span>
          <RelativeTime at={at} />
        </span>
      </AriaButton>
      {'noteId' in secret && <NoteFile note={secret.noteId} rotated={rotated} />}
      {'chatId' in secret && !isGone && source !== 'assistant' && (
        <ChatFile chat={secret.chatId} rotated={rotated} />
      )}
      {'deletedFrom' in secret && (
        <div className={styles.file}>
          <span className="muted">Its text was deleted</span>
        </div>
      )}
    </div>
  );
}

function ChatFile({ chat, rotated }: { chat: string; rotated: boolean }) {
  const { data } = useOperation('import.sources', { chat }, { live: false });
  return data && <AgentFile path={data[0]} rotated={rotated} />;
}

function NoteFile({ note, rotated }: { note: string; rotated: boolean }) {
  const { data } = useOperation('notes.get', { note }, { live: false });
  return data && <AgentFile path={data.file} rotated={rotated} />;
}

function AgentFile({ path, rotated }: { path: string | null | undefined; rotated: boolean }) {
  return (
    <div className={styles.file}>
      {path ? (
        <>
          <Badge tone={rotated ? 'neutral' : 'warning'}>Still in the agent's file</Badge>
          <IconButton icon={FolderOpen} label="Show the agent's own file" onPress={() => showFile(path)} />
        </>
      ) : (
        <span className="muted">No agent's file here</span>
      )}
    </div>
  );
}
