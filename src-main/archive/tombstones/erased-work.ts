import type { Source } from '#shared/model.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { Wording } from '../../text/messages/content.ts';
import { withoutWork } from '../../text/messages/kept-work.ts';
import type { Tombstone } from './tombstones.ts';

/** Stands for all the errors and diffs that were kept of an agent up to a time. */
export function workTombstone(agent: Source, until: number): Tombstone {
  return { kind: 'work', id: `${agent} ${until}` };
}

/** For each agent, the time up to which its kept work has been erased. */
export function workErasedUntil(db: ReadDb): Map<Source, number> {
  const times = new Map<Source, number>();
  for (const id of db.column<string>("SELECT id FROM tombstones WHERE kind = 'work'")) {
    const [agent = '', until] = id.split(' ');
    times.set(agent, Math.max(times.get(agent) ?? 0, Number(until) || 0));
  }
  return times;
}

/** Gives a function that leaves a message only the work that may be stored. */
export function withoutErasedWork(db: ReadDb): <Message extends Wording>(message: Message) => Message {
  const erased = workErasedUntil(db);
  return (message) => withoutWork(message, ({ agent, at }) => at > (erased.get(agent) ?? -Infinity));
}
