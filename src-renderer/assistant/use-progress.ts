import { useEffect, useState } from 'react';
import type { Progress } from '#shared/api/assistant.ts';
import { messageOf } from '#shared/errors.ts';
import { call } from '../client/client.ts';
import { refreshQueries } from '../client/operations.ts';
import { sleep } from '../client/sleep.ts';

/** Smooth to the eye, and well within what a phone may ask in a minute. */
const PACE_MS = 50;

/** Follows a conversation's latest answer. Raise `round` after each question. */
export function useProgress(chatId: string | undefined, round: number): Progress | null {
  const [latest, setLatest] = useState<{ chatId: string; round: number; progress: Progress | null }>();
  useEffect(() => {
    if (!chatId) return undefined;
    const left = new AbortController();
    void follow(
      chatId,
      left.signal,
      (progress) => left.signal.aborted || setLatest({ chatId, round, progress }),
    );
    return () => left.abort();
  }, [chatId, round]);
  return latest && latest.chatId === chatId && latest.round === round ? latest.progress : null;
}

async function follow(
  chatId: string,
  left: AbortSignal,
  show: (progress: Progress | null) => unknown,
): Promise<void> {
  try {
    for (let after = -1; !left.aborted;) {
      const progress = await call('assistant.follow', { chatId, after });
      // The saved answer is fetched first, so that it takes the streamed one's place without a gap.
      if (progress?.ended) await refreshQueries();
      show(progress);
      if (!progress || progress.ended) return;
      after = progress.step;
      await sleep(PACE_MS);
    }
  } catch (error) {
    show({ step: 0, text: '', activity: '', ended: { answerId: '', problem: messageOf(error) } });
  }
}
