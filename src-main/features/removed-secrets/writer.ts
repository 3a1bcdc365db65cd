import { setImmediate as nextTurn } from 'node:timers/promises';
import type { secretOperations } from '#shared/api/removed-secrets.ts';
import { findChat } from '../../archive/chats/rows.ts';
import { tickDeleted, tickNote, tickSecrets } from '../../archive/erasure/secrets-to-rotate.ts';
import { keepSuspects, removeSuspects } from '../../archive/erasure/verdicts.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { isRedactionOutdated, redactSomeAgain } from './redact-again.ts';

export function secretWriter({ db, write, scrubber }: Writer): Feature<typeof secretOperations, 'writer'> {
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

  return {
    handlers: {
      'secrets.tick': ({ chat, kind, rotated }) =>
        write(() => tickSecrets(db, findChat(db, chat).key, kind, rotated)),
      'secrets.tickNote': ({ note, rotated }) => write(() => tickNote(db, note, rotated)),
      'secrets.tickDeleted': ({ from, kind, rotated }) => write(() => tickDeleted(db, from, kind, rotated)),
      'secrets.scanned': () => redacting,
      async 'secrets.decide'({ ids, remove }) {
        const decided = write(() => (remove ? removeSuspects : keepSuspects)(db, ids));
        await scrubber.finish();
        return { decided };
      },
    },
    start() {
      resident = true;
    },
    stop() {
      stopping = true;
      return redacting;
    },
  };
}
