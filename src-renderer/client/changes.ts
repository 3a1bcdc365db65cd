import { call } from './client.ts';
import { refreshQueries } from './operations.ts';
import { sleep } from './sleep.ts';

const SHORTEST_PAUSE_MS = 40;
const LONGEST_PAUSE_MS = 1000;

/** Keeps the screens current: at once after a lone change, and about once a second during a bulk import. */
export async function followChanges(): Promise<never> {
  let seen: number | undefined;
  let pause = SHORTEST_PAUSE_MS;
  for (;;) {
    const asked = performance.now();
    const version = await nextVersion(seen ?? 0);
    // The first answer precedes every query, so it is no news.
    const isNews = seen !== undefined && version !== seen;
    seen = version;
    if (isNews) {
      const isBusy = performance.now() - asked < pause;
      pause = isBusy ? Math.min(pause * 2, LONGEST_PAUSE_MS) : SHORTEST_PAUSE_MS;
      await Promise.race([refreshQueries(), sleep(LONGEST_PAUSE_MS)]);
      await sleep(pause);
    }
  }
}

/** Zero while the host is out of reach, so that both losing it and finding it count as changes. */
async function nextVersion(after: number): Promise<number> {
  try {
    return (await call('host.nextChange', { after })).version;
  } catch {
    await sleep(LONGEST_PAUSE_MS);
    return 0;
  }
}
