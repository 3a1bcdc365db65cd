import { expect, test } from 'vitest';
import { SessionQueue } from './queue.ts';
import type { Request } from './queue.ts';

function request(id: string, modifiedAt: number, more: Partial<Request> = {}): Request {
  const session = { agent: 'codex' as const, id, version: '', paths: [id], size: 1, modifiedAt, listedAt: 0 };
  return { session, thoroughness: 'new', urgent: false, ...more };
}

test('a history goes newest first, and a session in use jumps the queue', () => {
  const queue = new SessionQueue();
  for (const [id, at] of Object.entries({ old: 1, newest: 4, resumed: 2, newer: 3 }))
    queue.add(request(id, at));
  queue.add(request('resumed', 5, { urgent: true }));
  const order = (['urgent', 'urgent', 'backlog', 'backlog', 'backlog', 'backlog'] as const).map(
    (kind) => queue.take(kind)?.session.id,
  );
  expect(order).toEqual(['resumed', undefined, 'newest', 'newer', 'old', undefined]);
});

test('a session that changes while it is read is read again afterwards, never twice at once', () => {
  const queue = new SessionQueue();
  queue.add(request('a', 1));
  const { session } = queue.take('backlog')!;
  queue.add(request('a', 2, { thoroughness: 'again' }));
  queue.add(request('a', 3, { urgent: true }));
  expect([queue.size, queue.take('urgent'), queue.take('backlog')]).toEqual([1, undefined, undefined]);
  queue.finish(session);
  expect(queue.take('urgent')).toEqual(request('a', 3, { thoroughness: 'again', urgent: true }));
});
