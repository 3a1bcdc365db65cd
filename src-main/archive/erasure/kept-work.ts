import type { Source } from '#shared/model.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { inBatch } from '../chats/batch.ts';
import { reviseMessage, storedMessages } from '../chats/messages.ts';
import { withoutErasedWork, workErasedUntil, workTombstone } from '../tombstones/erased-work.ts';
import { addTombstones } from '../tombstones/tombstones.ts';

/** How many of an agent's steps have an error or a diff, and how long those are together. */
export function tallyKeptWork(db: ReadDb, agent: Source): { steps: number; characters: number } {
  const sql = 'SELECT count(*) AS steps, total(characters) AS characters FROM kept_work WHERE agent = ?';
  return db.get(sql, agent) ?? { steps: 0, characters: 0 };
}

/** Erases all errors and diffs that have been kept of an agent so far, on every computer. Says how many were here. */
export function eraseKeptWork(db: WriteDb, agent: Source): number {
  const { steps } = tallyKeptWork(db, agent);
  // Another computer's clock may be ahead of this one.
  const latest = db.value<number | null>('SELECT max(kept_at) FROM kept_work WHERE agent = ?', agent) ?? 0;
  addTombstones(db, [workTombstone(agent, Math.max(Date.now(), latest))]);
  removeErasedWork(db);
  return steps;
}

export function removeErasedWork(db: WriteDb): void {
  const withoutErased = withoutErasedWork(db);
  const holding = 'SELECT DISTINCT message FROM kept_work WHERE agent = ? AND kept_at <= ?';
  inBatch(db, (batch) => {
    for (const [agent, until] of workErasedUntil(db)) {
      // One at a time, as together they may not fit in memory.
      for (const key of db.column<number>(holding, agent, until))
        for (const stored of storedMessages(db, 'WHERE key = ?', key))
          reviseMessage(batch, stored, { ...withoutErased(stored), version: undefined });
    }
  });
}
