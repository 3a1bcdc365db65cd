import { BookOpen, ChevronRight } from 'lucide-react';
import type { ChatSummary, Message } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { useOperation } from '../client/operations.ts';
import { Passage } from './passage.tsx';
import styles from './recall.module.css';

/** Under a prompt in the reader: what the agent was given from memory. All of a chat's prompts share one query. */
export function Recalled({ chat, prompt }: { chat: ChatSummary; prompt: Message }) {
  const passages = useOperation('recall.given', { chat: chat.id }).data?.[prompt.id];
  if (!passages) return null;
  return (
    <details className={styles.recalled}>
      <summary>
        <BookOpen />
        Given {count(passages.length, 'passage')} from memory
        <ChevronRight />
      </summary>
      <div>
        {passages.map((passage) => (
          <Passage key={passage.lines.at(-1)?.id} passage={passage} />
        ))}
      </div>
    </details>
  );
}
