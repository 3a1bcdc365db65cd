import { generateX25519Identity } from 'age-encryption';
import { expect, test } from 'vitest';
import { BEFORE_ALL, newPath } from './objects.ts';
import { inOrderOfMerging } from './order.ts';

test('guards come first, and then the newest chats, each after its additions and before older ones', async () => {
  const key = await generateX25519Identity();
  const guards = [newPath(key, 'erasures'), newPath(key, 'marks'), newPath(key, 'additions', BEFORE_ALL)];
  const content = [
    newPath(key, 'additions', 90),
    newPath(key, 'additions', 85),
    newPath(key, 'chats', 90),
    newPath(key, 'chats', 80),
    newPath(key, 'additions', 60),
    newPath(key, 'additions', 0),
    newPath(key, 'chats', 70),
  ];
  const listing = [...guards, ...content, newPath(key, 'handover')].sort();
  expect(inOrderOfMerging(key, listing)).toEqual({ guards, content });
});
