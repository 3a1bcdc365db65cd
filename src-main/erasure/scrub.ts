import { setTimeout as sleep } from 'node:timers/promises';
import { AfterwordError } from '#shared/errors.ts';
import type { WriteDb } from '../workspace/database.ts';

const PATIENCE_MS = 60_000;
const RETRY_MS = 10;

/** Resolves once what was erased has left the disk. Until then, old pages stay in the log and in the file. */
export async function scrub(db: WriteDb): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!truncateLog(db)) {
    if (Date.now() > deadline) {
      throw new AfterwordError(
        'unavailable',
        'The deletion is recorded, but a long read keeps the old pages on disk. They go as soon as it ends.',
      );
    }
    await sleep(RETRY_MS);
  }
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
