import fs from 'node:fs';
import type { Added } from '#shared/added.ts';
import type { Backup } from '#shared/api/backup.ts';
import { mergeRecords } from '../../archive/replica/merge.ts';
import { isErasure, parseRecord } from '../../archive/replica/records.ts';
import { whenSettled } from '../../archive/tombstones/tombstones.ts';
import { KeySlots } from '../../platform/keys/key-slots.ts';
import type { Writer } from '../contract/feature.ts';
import { genuineLines } from './backup-file.ts';
import { salvage } from './salvage.ts';
import { awaitingSalvage, unfinishedRestores } from './set-aside.ts';
import { takingIn } from './taking-in.ts';

/** Parsed together, and garbage before the collector has had to move them. */
const CHARACTERS_PER_BATCH = 250_000;
/** A commit rewrites most of the index of message ids, so only the first few are small. */
const MOST_BATCHES_PER_TRANSACTION = 64;

/** Writes nothing until the whole file has proved genuine. It can then be cut short anywhere, and run again. */
export async function restore(
  writer: Writer,
  backup: Backup | undefined,
  signal: AbortSignal,
): Promise<Added> {
  const { db, paths, key, write, importPauses } = writer;
  const credentials = await new KeySlots(paths.keys).credentials(key, backup?.secret);
  const lines = backup && (await genuineLines(backup.file, credentials, signal));
  let kept = 0;
  let isPastErasures = false;

  async function change(work: () => void): Promise<void> {
    await whenSettled(db, signal);
    write(work);
  }

  function merge(batch: string[]): void {
    const records = batch.map(parseRecord);
    kept += records.filter(({ type }) => type === 'kept').length;
    mergeRecords(db, records);
    isPastErasures ||= !records.every(isErasure);
  }

  async function mergeAll(scrub: () => Promise<void>): Promise<void> {
    let earlyScrub: Promise<void> | undefined;
    for (const { database, done } of awaitingSalvage(paths)) {
      for (const each of credentials.workspaceKeys ?? []) await change(() => salvage(db, database, each));
      done();
    }
    if (backup && lines) {
      const others = unfinishedRestores.read(db).filter((file) => file !== backup.file);
      await change(() => unfinishedRestores.write(db, [...others, backup.file]));
      for await (const batches of inGrowingPortions(lines)) {
        await change(() => batches.forEach(merge));
        // Erasures come first, so a new computer has next to nothing to write afresh yet. The last scrub tells of a failure.
        if (isPastErasures) await (earlyScrub ??= scrub().catch(() => {}));
      }
      // One that is gone may be this one, moved. Otherwise there is nothing more to get from it.
      await change(() => unfinishedRestores.write(db, others.filter(fs.existsSync)));
    }
  }

  const added = await importPauses.during('a backup is restored', () => takingIn(writer, mergeAll));
  return { ...added, ...(kept > 0 && { kept }) };
}

async function* inGrowingPortions(lines: AsyncIterable<string>): AsyncGenerator<string[][]> {
  const batches: string[][] = [];
  const batch: string[] = [];
  let [characters, wanted] = [0, 1];
  for await (const line of lines) {
    batch.push(line);
    if ((characters += line.length) < CHARACTERS_PER_BATCH) continue;
    characters = 0;
    if (batches.push(batch.splice(0)) < wanted) continue;
    yield batches.splice(0);
    wanted = Math.min(2 * wanted, MOST_BATCHES_PER_TRANSACTION);
  }
  yield [...batches, batch];
}
