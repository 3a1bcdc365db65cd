import { setTimeout as sleep } from 'node:timers/promises';

/** Long enough for a waiting erasure to find the log free of readers. */
const PAUSE_MS = 30;

/** The check that nobody asked for. A snapshot holds up erasures, so it takes a short one for each table. */
export async function checkTables(checkNext: (after: string) => Promise<string | null>): Promise<void> {
  for (let after: string | null = ''; after !== null;) {
    const began = performance.now();
    after = await checkNext(after);
    if (performance.now() - began > PAUSE_MS) await sleep(PAUSE_MS);
  }
}
