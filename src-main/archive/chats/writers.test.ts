import { expect, test } from 'vitest';
import { chatAsMarkdown } from '#shared/transcript.ts';
import { testDatabase } from '#testing/database.ts';
import { storeArrivals } from '../arrivals/store.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { chatKey, wholeChat } from './rows.ts';

test('a chat that went to the other agent and back names the agent of each reply', () => {
  using db = testDatabase();
  const messages = ['user', 'assistant', 'user', 'assistant', 'user', 'assistant'].map((role, position) =>
    currentCleaner(db).message({
      id: `m${position}`,
      position,
      role,
      at: position,
      text: `Text ${position}`,
    }),
  );
  const link = (id: string, source: string, parentId: string | undefined, length: number) => ({
    chat: { id, source, sessionId: id, parentId },
    messages: messages.slice(0, length),
  });
  storeArrivals(db, [
    link('c', 'claude-code', 'b', 6),
    link('b', 'codex', 'a', 4),
    link('a', 'claude-code', undefined, 2),
  ]);

  const speakers = (id: string) => chatAsMarkdown(wholeChat(db, chatKey(db, id)!)).match(/(?<=^## )C.*/gm);
  expect(speakers('c')).toEqual(['Claude Code', 'Codex', 'Claude Code']);
  expect(speakers('b')).toEqual(['Claude Code', 'Codex']);
});
