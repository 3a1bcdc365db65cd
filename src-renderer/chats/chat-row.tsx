import { Bot, Check, GitFork, History, Lock, Pin } from 'lucide-react';
import { memo } from 'react';
import { sourceName } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { placeName } from '#shared/paths.ts';
import { SourceIcon } from '../ui/marks.tsx';
import { RelativeTime } from '../ui/time.tsx';
import { LiveDot } from './live.tsx';
import styles from './chat-row.module.css';

export const ChatRow = memo(function ChatRow({ chat }: { chat: ChatSummary }) {
  const place = placeName(chat);
  return (
    <div className={styles.row}>
      <span className={styles.sign} data-selects>
        <SourceIcon source={chat.source} />
        <span className={styles.box}>
          <Check />
        </span>
      </span>
      <span className={styles.title} dir="auto">
        {chat.title}
      </span>
      <span className={styles.facts}>
        <span className="truncate">{[place, sourceName(chat.source)].filter(Boolean).join(' · ')}</span>
        {chat.parentId && chat.source !== 'assistant' && (
          <GitFork role="img" aria-label="Continues another chat" />
        )}
        {chat.promptsOnly && <History role="img" aria-label="Prompts only" />}
        {chat.unattended && <Bot role="img" aria-label="Unattended run" />}
        {chat.privateTo.length > 0 && <Lock role="img" aria-label="Private" />}
        {chat.pinned && <Pin role="img" aria-label="Pinned" />}
        <span className={styles.age}>
          <LiveDot chat={chat} />
          <RelativeTime at={chat.updatedAt} />
        </span>
      </span>
    </div>
  );
});
