import path from 'node:path';
import { expect, test } from 'vitest';
import { addChat } from '#testing/database.ts';
import { scratchFolder } from '#testing/scratch.ts';
import { erase } from '../../archive/erasure/erase.ts';
import { forget } from '../../archive/erasure/forget.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { IN_FLIGHT } from './session.ts';
import { shareAccount, testDevice } from './testing/device.ts';

const CHATS = IN_FLIGHT + 3;
/** Each chat fills a piece. */
const TEXTS = Array.from({ length: 100 }, () => 'tide '.repeat(2_000));

test('a first sync scrubs before most chats are there, and goes on if it cannot; a later one does not wait', async () => {
  using scratch = scratchFolder();
  using old = testDevice();
  using fresh = testDevice();
  const place = { location: path.join(scratch.path, 'vault') };
  // Format 1 has no room for this agent or for this rule, so all are additions.
  for (let chat = 0; chat < CHATS; chat++) addChat(old.db, `c${chat}`, TEXTS, { source: 'pi' });
  old.write((db) => forget(db, 'quokkamarzipan'));
  const recoveryKey = await shareAccount(place, old);

  const messages = () => fresh.db.value<number>('SELECT count(*) FROM messages')!;
  const messagesAtScrubs: number[] = [];
  fresh.scrubber.finish = async () => {
    if (lastErasureRevision(fresh.db) > 0) messagesAtScrubs.push(messages());
    throw new Error('The disk is full.');
  };
  await fresh.engine.join({ ...place, recoveryKey });
  await fresh.engine.poll();
  expect(messages()).toBe(CHATS * TEXTS.length);
  expect(messagesAtScrubs).toHaveLength(1);
  expect(messagesAtScrubs[0]).toBeLessThan(IN_FLIGHT * TEXTS.length);

  old.write((db) => erase(db, { messages: ['c1/0'] }));
  await old.engine.run();
  await fresh.engine.poll();
  expect(messages()).toBe(CHATS * TEXTS.length - 1);
  expect(messagesAtScrubs).toHaveLength(1);
});
