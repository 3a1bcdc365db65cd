import { expect, test } from 'vitest';
import { addChat, testDatabase } from '#testing/database.ts';
import { findChat } from './rows.ts';

test('a chat is found by the start of its id or by its session, and never by a blank', () => {
  using db = testDatabase();
  const id = addChat(db, 'Session', ['Hello']);
  expect([id.slice(0, 4), ' session '].map((reference) => findChat(db, reference).id)).toEqual([id, id]);
  expect(() => findChat(db, ' ')).toThrow('Give the id of a chat.');
});
