import { setImmediate as nextTurn } from 'node:timers/promises';
import type { secretOperations } from '#shared/api/removed-secrets.ts';
import { AfterwordError } from '#shared/errors.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { tickDeleted, tickNote, tickSecrets } from '../../archive/erasure/secrets-to-rotate.ts';
import { keepSuspects, removeSuspects } from '../../archive/erasure/verdicts.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { OutputScan } from './output-scan.ts';
import { isRedactionOutdated, redactSomeAgain } from './redact-again.ts';
import { tickSeen } from './seen.ts';

/** Between scans of tool output. A session in use is read from its start each time, so a long scan earns a long rest. */
const REST = { leastMs: 10_000, mostMs: 10 * 60_000, perMsOfScan: 20 };

export function secretWriter(writer: Writer): Feature<typeof secretOperations, 'writer'> {
  const { db, write, scrubber } = writer;
  const outputScan = new OutputScan(writer);
  let timer: NodeJS.Timeout | undefined;
  let resident = false;
  let stopping = false;

  // A resident host resumes at its next start. A command sees it through, as it may be the only host there ever is.
  async function redactAgain(): Promise<void> {
    if (!isRedactionOutdated(db)) return;
    while (isRedactionOutdated(db)) {
      if (resident && stopping) return;
      write(redactSomeAgain);
      await nextTurn();
    }
    await scrubber.finish();
  }
  const redacting = redactAgain().catch((error: unknown) => logFailure('redacting again', error));

  async function scanUnlessImporting(): Promise<void> {
    const began = performance.now();
    try {
      const { waiting, scanning } = await writer.callAs('host')('import.status');
      if (waiting === 0 && !scanning) await outputScan.catchUp();
    } catch (error) {
      if (!stopping && !(error instanceof AfterwordError)) logFailure('scanning tool output', error);
    }
    scanAfter(Math.min(REST.mostMs, REST.perMsOfScan * (performance.now() - began)));
  }

  function scanAfter(ms: number): void {
    if (!stopping) timer = setTimeout(() => void scanUnlessImporting(), REST.leastMs + ms).unref();
  }

  return {
    handlers: {
      'secrets.tick': ({ chat, kind, rotated }) =>
        write(() => tickSecrets(db, findChat(db, chat).key, kind, rotated)),
      'secrets.tickNote': ({ note, rotated }) => write(() => tickNote(db, note, rotated)),
      'secrets.tickDeleted': ({ from, kind, rotated }) => write(() => tickDeleted(db, from, kind, rotated)),
      'secrets.tickSeen': ({ seen, rotated }) => write(() => tickSeen(db, seen, rotated)),
      'secrets.scanOutput': () => outputScan.catchUp().then(() => null),
      'secrets.scanned': () => redacting,
      async 'secrets.decide'({ ids, remove }) {
        const decided = write(() => (remove ? removeSuspects : keepSuspects)(db, ids));
        await scrubber.finish();
        return { decided };
      },
    },
    start() {
      resident = true;
      scanAfter(0);
    },
    async stop() {
      stopping = true;
      clearTimeout(timer);
      await Promise.all([redacting, outputScan.stop()]);
    },
  };
}
