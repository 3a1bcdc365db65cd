import { expect, test } from 'vitest';
import { addChat, testDatabase, upkeepOf } from '#testing/database.ts';
import { erase } from '../erasure/erase.ts';

const FEWEST_NEW_ROWS = 10_000;

function growingIndex() {
  const db = testDatabase();
  const { indexer, scrubber } = upkeepOf(db);
  return {
    db,
    indexer,
    scrubber,
    segments: () => db.words.value('SELECT count(DISTINCT segid) FROM search_index_idx'),
    holders: (word: string) => db.words.value('SELECT count(*) FROM search_index(?)', word),
    async grow(...chats: string[]) {
      for (const chat of chats) {
        const texts = Array.from({ length: 4_000 }, (_, index) => `tide ${chat}x${index}`);
        addChat(db, chat, texts);
        await indexer.catchUp();
      }
    },
    async [Symbol.asyncDispose]() {
      await indexer.stop();
      db[Symbol.dispose]();
    },
  };
}

test('an index that has grown is merged into one segment, and misses no turn that comes meanwhile', async () => {
  await using index = growingIndex();
  const { indexer, grow, segments, holders } = index;
  await grow('a', 'b');
  await indexer.compact(FEWEST_NEW_ROWS);
  expect(segments()).toBe(2);

  await grow('c');
  await indexer.compact(FEWEST_NEW_ROWS);
  expect(segments()).toBe(1);

  await grow('d', 'e', 'f');
  await Promise.all([indexer.compact(FEWEST_NEW_ROWS), grow('g')]);
  expect(['tide', 'ax0', 'gx3999'].map(holders)).toEqual([28_000, 1, 1]);
});

test('words that are erased while the index is merged leave it', async () => {
  await using index = growingIndex();
  const { db, indexer, scrubber, grow, holders } = index;
  await grow('a', 'b', 'c');
  const merging = indexer.compact(FEWEST_NEW_ROWS);
  db.transaction(() => erase(db, { messages: ['b/7'] }));
  await Promise.all([merging, scrubber.finish()]);
  expect(['tide', 'bx7', 'bx8'].map(holders)).toEqual([11_999, 0, 1]);
});
