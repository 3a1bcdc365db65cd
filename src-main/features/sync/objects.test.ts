import { generateX25519Identity } from 'age-encryption';
import { expect, test } from 'vitest';
import { kindOf, newPath, recencyOf } from './objects.ts';

test("a piece's name tells how recent its chats are, but only with the key", async () => {
  const [key, other] = [await generateX25519Identity(), await generateX25519Identity()];
  const minutes = Date.UTC(2026, 5, 1) / 60_000;
  const [one, two] = [newPath(key, 'chats', minutes), newPath(key, 'chats', minutes)];

  expect(kindOf(one)).toBe('chats');
  expect(recencyOf(key, one)).toBe(minutes);
  expect(recencyOf(key, two.replace('.age', ' (conflicted copy).age'))).toBe(minutes);
  expect(recencyOf(other, one)).not.toBe(minutes);
  expect(one.slice(-12)).not.toBe(two.slice(-12));
});
