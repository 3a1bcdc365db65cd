import type { erasureOperations, ErasurePreview } from '#shared/api/erasure.ts';
import { clip } from '#shared/text.ts';
import { findOccurrences } from '../../archive/erasure/occurrences.ts';
import { planErasure, tally } from '../../archive/erasure/plan.ts';
import type { Targets } from '../../archive/erasure/plan.ts';
import { keysOf } from '../../archive/erasure/stored-messages.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { targetsOf } from './selection.ts';

const CHATS_NAMED = 20;
const EXCERPT_CHARACTERS = 300;

export function erasureReader({ db }: Reader): Feature<typeof erasureOperations, 'reader'> {
  return {
    handlers: {
      'erasure.preview': (selection, caller) => preview(db, targetsOf(db, selection, caller)),
      'erasure.occurrences': ({ text }) => findOccurrences(db, text),
    },
  };
}

function preview(db: ReadDb, targets: Targets): ErasurePreview {
  const plan = planErasure(db, targets);
  const { chats, thinned, messages, answers } = plan;
  const chosen = targets.messages?.length === 1 && messages.find(({ id }) => id === targets.messages?.[0]);
  const affected = [...chats, ...thinned];
  return {
    ...tally(plan),
    affected: db.all(
      `SELECT id, title, source FROM chats WHERE key ${AMONG}`,
      keysOf(affected.slice(0, CHATS_NAMED)),
    ),
    affectedCount: affected.length,
    answers,
    excerpt: chosen ? clip(chosen.text, EXCERPT_CHARACTERS) : null,
    spared:
      db.value<number>(
        `SELECT count(DISTINCT message) FROM entries WHERE chat ${AMONG} AND +message NOT ${AMONG}`,
        keysOf(chats),
        keysOf(messages),
      ) ?? 0,
    titles: thinned.filter((chat) => (chat.chosenTitle ? chat.losesChosenTitle : chat.losesAgentTitle))
      .length,
  };
}
