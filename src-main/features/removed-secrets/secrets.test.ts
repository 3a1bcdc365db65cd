import { expect, test } from 'vitest';
import { SECRET_MARK } from '#shared/model.ts';
import { addChat, addNote, testDatabase } from '#testing/database.ts';
import { storeArrivals } from '../../archive/arrivals/store.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { tickNote, tickSecrets } from '../../archive/erasure/secrets-to-rotate.ts';
import { addFork, chatOf } from '../../archive/erasure/testing/chats.ts';
import { traces } from '../../archive/erasure/testing/traces.ts';
import { lastErasureRevision } from '../../archive/tombstones/last-erasure.ts';
import { isRedactionOutdated, redactSomeAgain } from './redact-again.ts';
import { removedSecrets } from './removed.ts';

const TAIL = 'x7Kq2Lm9Zt4Rw8Yb3Nc6Vd1Fg5Hj0PsAe2Ui';
const TOKEN = ['ghp', TAIL].join('_');

test('secrets are listed by kind and chat, once however many forks hold them, and never by value', () => {
  using db = testDatabase();
  const texts = { a: 'Push it', b: `Use ${TOKEN}`, c: `Again ${TOKEN}` };
  const chatId = addFork(db, 'parent', texts);
  addFork(db, 'fork', texts);
  expect(removedSecrets(db)).toEqual([
    {
      kind: 'GitHub token',
      chatId,
      title: 'Push it',
      source: 'codex',
      times: 2,
      messageId: 'c',
      at: expect.any(String),
      rotated: false,
    },
  ]);
});

test('a tick holds until another secret of that kind appears in the chat', () => {
  using db = testDatabase();
  const { key } = findChat(db, addChat(db, 's', [TOKEN]));
  const isRotated = () => removedSecrets(db)[0]?.rotated;
  for (const rotated of [true, false, true]) {
    tickSecrets(db, key, 'GitHub token', rotated);
    expect(isRotated()).toBe(rotated);
  }
  addChat(db, 's', [TOKEN, TOKEN]);
  expect(isRotated()).toBe(false);
});

test('secrets in a note are listed too, and can be ticked off', () => {
  using db = testDatabase();
  addNote(db, 'clean', 'Nothing to hide');
  addNote(db, 'deploy', `Use ${TOKEN}, and again ${TOKEN}`);
  expect(removedSecrets(db)).toMatchObject([{ noteId: 'deploy', times: 2, rotated: false }]);
  for (const rotated of [true, false]) {
    tickNote(db, 'deploy', rotated);
    expect(removedSecrets(db)).toMatchObject([{ rotated }]);
  }
});

test('a known shape that older rules let through is removed, step by step, and leaves no trace', async () => {
  using db = testDatabase();
  const messages = Array.from({ length: 1200 }, (_, position) => {
    const text = position % 600 ? 'Harmless' : `Use ${TOKEN}`;
    return {
      id: `m${position}`,
      position,
      role: 'user' as const,
      at: position,
      text,
      secrets: [],
    };
  });
  const chat = { id: 'old', source: 'codex' as const, sessionId: 'old', agentTitle: `About ${TOKEN}` };
  db.transaction(() => storeArrivals(db, [{ chat, messages }]));
  expect(await traces(db, TAIL)).not.toEqual([]);

  while (isRedactionOutdated(db)) db.transaction(() => redactSomeAgain(db));

  expect(await traces(db, TAIL)).toEqual([]);
  expect(chatOf(db, 'old').title).toBe(`About ${SECRET_MARK}`);
  expect(removedSecrets(db)).toMatchObject([{ kind: 'GitHub token', times: 2 }]);
  expect(lastErasureRevision(db)).toBeGreaterThan(0);
});
