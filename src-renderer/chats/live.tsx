import type { ChatSummary } from '#shared/model.ts';
import { useNow } from '../ui/time.tsx';
import styles from './chat-row.module.css';

const LIVE_MS = 5 * 60_000;

/** The agents leave no mark when a session is closed, so a recent turn has to stand for one in progress. */
export function isLive({ source, updatedAt }: ChatSummary, now: number): boolean {
  return source !== 'assistant' && Math.abs(now - Date.parse(updatedAt)) < LIVE_MS;
}

export function LiveDot({ chat }: { chat: ChatSummary }) {
  const shows = useNow((now) => isLive(chat, now));
  return shows && <span className={styles.live} role="img" aria-label="In progress" title="In progress" />;
}
