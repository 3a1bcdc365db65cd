import { setTimeout as sleep } from 'node:timers/promises';
import { AfterwordError } from '#shared/errors.ts';
import { SlackSweeper } from '../../features/erasure/disk/slack.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { setting } from '../../platform/database/settings.ts';
import { lastErasureRevision } from '../tombstones/events.ts';
import { updateLedger } from '../tombstones/ledger.ts';

const PATIENCE_MS = 60_000;
const RETRY_MS = 10;

const scrubbedRevision = setting('scrubbed-revision', 0);
const prepared = new WeakMap<WriteDb, { key: Uint8Array; sweeper: SlackSweeper }>();

/** Called once for each connection that erases: sweeping opens pages, which takes the key. */
export function prepareScrubbing(db: WriteDb, key: Uint8Array): void {
  prepared.set(db, { key, sweeper: new SlackSweeper(db, key) });
}

export function isScrubOwed(db: ReadDb): boolean {
  return scrubbedRevision.read(db) < lastErasureRevision(db);
}

/** Resolves once all that was erased has left the disk. Until then, old pages stay in the log and in the file. */
export async function scrub(db: WriteDb): Promise<void> {
  const revision = lastErasureRevision(db);
  const isDone = () => scrubbedRevision.read(db) >= revision;
  const tools = prepared.get(db);
  if (tools && !isDone()) updateLedger(db, tools.key, scrubbedRevision.read(db));
  let swept = false;
  const deadline = Date.now() + PATIENCE_MS;
  while (!isDone()) {
    if (!truncateLog(db)) await waitForReaders(deadline);
    else if (swept) scrubbedRevision.write(db, revision);
    else swept = tools?.sweeper.sweep() ?? true;
  }
}

async function waitForReaders(deadline: number): Promise<void> {
  if (Date.now() < deadline) return sleep(RETRY_MS);
  throw new AfterwordError(
    'unavailable',
    'The deletion is recorded, but a long read keeps the old pages on disk. Afterword clears them once it has ended.',
  );
}

/** A reader on an older snapshot prevents it. Waiting inside SQLite would hold up the whole thread. */
function truncateLog({ connection }: WriteDb): boolean {
  const timeout = connection.pragma('busy_timeout', { simple: true }) as number;
  connection.pragma('busy_timeout = 0');
  try {
    return connection.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0;
  } finally {
    connection.pragma(`busy_timeout = ${timeout}`);
  }
}
