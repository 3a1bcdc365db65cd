import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import { flipByte } from '#testing/workspaces.ts';
import { salvage } from './salvage.ts';

const CHATS = 300;
const MESSAGES_PER_CHAT = 2;
const LONG_CHAT = 200;

test.each(['chats', 'chats_by_revision', 'entries', 'messages'])(
  'a bad page of %s costs a repair no more than the rows on it',
  (table) => {
    using damaged = testDatabase();
    const texts = (length) => Array.from({ length }, (_, index) => `Message ${index}. `.repeat(20));
    if (table === 'messages') addChat(damaged, 'long', texts(LONG_CHAT));
    for (let chat = 0; chat < CHATS; chat++) addChat(damaged, `short-${chat}`, texts(MESSAGES_PER_CHAT));
    const all = damaged.value<number>('SELECT count(*) FROM entries')!;
    const { page, rows } = damaged.get<{ page: number; rows: number }>(
      "SELECT pageno AS page, ncell AS rows FROM dbstat WHERE name = ? AND pagetype = 'leaf' ORDER BY path",
      table,
    )!;
    const pageBytes = damaged.value<number>('PRAGMA page_size')!;
    damaged.close();
    flipByte(damaged.file, (page - 0.5) * pageBytes);

    using repaired = testDatabase();
    repaired.transaction(() => salvage(repaired, damaged.file, damaged.key));
    const lost = all - repaired.value<number>('SELECT count(*) FROM entries')!;
    // A read runs one row into the next page, so a neighbour may go too.
    const most = table === 'chats_by_revision' ? 0 : table === 'chats' ? rows * MESSAGES_PER_CHAT : rows + 2;
    expect(lost).toBeLessThanOrEqual(most);
  },
);
