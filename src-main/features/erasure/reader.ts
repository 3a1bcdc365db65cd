import type { erasureOperations, ErasurePreview } from '#shared/api/erasure.ts';
import { clip } from '#shared/text.ts';
import { keyList, storedMessage } from '../../archive/chats/messages.ts';
import { madeFromErased } from '../../archive/erasure/made-from.ts';
import { findOccurrences } from '../../archive/erasure/occurrences.ts';
import { planErasure, tally } from '../../archive/erasure/plan.ts';
import type { Targets } from '../../archive/erasure/plan.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { asOneLine } from '../../text/quoting/lines.ts';
import type { Feature, Reader } from '../contract/feature.ts';
import { targetsOf } from './selection.ts';

const CHATS_NAMED = 20;
const EXCERPT_CHARACTERS = 300;
const MADE_CHARACTERS = 100;

export function erasureReader({ db }: Reader): Feature<typeof erasureOperations, 'reader'> {
  return {
    handlers: {
      'erasure.preview': (selection, caller) => preview(db, targetsOf(db, selection, caller)),
      'erasure.occurrences': ({ text }) => {
        const { total, shown } = findOccurrences(db, text);
        return { total, shown };
      },
    },
  };
}

function preview(db: ReadDb, targets: Targets): ErasurePreview {
  const plan = planErasure(db, targets);
  const { chats, thinned, messages, answers, toolLines } = plan;
  const [only, another] = targets.messages ?? [];
  const chosen = only && !another && storedMessage(db, only);
  const affected = [...chats, ...thinned];
  return {
    ...tally(plan),
    affected: db.all(
      `SELECT id, title, source FROM chats WHERE key ${AMONG}`,
      keyList(affected.slice(0, CHATS_NAMED)),
    ),
    affectedCount: affected.length,
    answers,
    toolLines,
    excerpt: chosen ? clip(chosen.text, EXCERPT_CHARACTERS) : null,
    spared:
      db.value<number>(
        `SELECT count(DISTINCT message) FROM entries WHERE chat ${AMONG} AND +message NOT ${AMONG}`,
        keyList(chats),
        keyList(messages),
      ) ?? 0,
    emptied: thinned.filter(({ isEmptied }) => isEmptied).length,
    madeFrom: madeFromErased(db, plan).map((made) => ({
      ...made,
      text: clip(asOneLine(made.text), MADE_CHARACTERS),
    })),
    titles: thinned.flatMap((chat) => {
      const title = chat.chosenTitle ?? chat.agentTitle;
      const goes = chat.chosenTitle ? chat.losesChosenTitle : chat.losesAgentTitle;
      return title === null || chat.isEmptied ? [] : { chat: chat.id, title, goes };
    }),
  };
}
