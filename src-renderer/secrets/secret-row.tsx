import { FolderOpen } from 'lucide-react';
import { Button as AriaButton } from 'react-aria-components';
import type { RemovedSecret } from '#shared/api/secrets.ts';
import { perform, useOperation } from '../client/operations.ts';
import { openChat, usePlace } from '../frame/navigation.ts';
import { IconButton } from '../ui/button.tsx';
import { Checkbox } from '../ui/choices.tsx';
import { Badge, SourceIcon } from '../ui/marks.tsx';
import { RelativeTime } from '../ui/time.tsx';
import styles from './secrets.module.css';

export function SecretRow({
  kind,
  chatId: chat,
  title,
  source,
  times,
  messageId,
  at,
  rotated,
}: RemovedSecret) {
  const isOpen = usePlace(({ reading }) => reading?.message === messageId);
  return (
    <div className={styles.row} data-rotated={rotated} data-open={isOpen}>
      <Checkbox
        aria-label={`Rotated: ${kind} in ${title}`}
        isSelected={rotated}
        onChange={(ticked) => void perform('secrets.tick', { chat, kind, rotated: ticked })}
      />
      <AriaButton className={styles.finding} onPress={() => openChat({ chat, message: messageId })}>
        <span className={styles.line}>
          <strong className="truncate">{kind}</strong>
          {times > 1 && <span className="muted">{times} times</span>}
        </span>
        <span className={styles.origin}>
          <SourceIcon source={source} />
          <span className="truncate">{title}</span>
          <RelativeTime at={at} />
        </span>
      </AriaButton>
      {source !== 'assistant' && <AgentFile chat={chat} rotated={rotated} />}
    </div>
  );
}

function AgentFile({ chat, rotated }: { chat: string; rotated: boolean }) {
  const { data } = useOperation('import.sources', { chat }, { live: false });
  if (!data) return null;
  const [path] = data;
  return (
    <div className={styles.file}>
      {path ? (
        <>
          <Badge tone={rotated ? 'neutral' : 'warning'}>Still in the agent’s file</Badge>
          <IconButton
            icon={FolderOpen}
            label="Show the agent’s own file"
            onPress={() => void perform('desktop.showFile', { path })}
          />
        </>
      ) : (
        <span className="muted">No agent’s file here</span>
      )}
    </div>
  );
}
