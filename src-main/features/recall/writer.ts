import type { recallOperations } from '#shared/api/recall.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { withhold } from './marks.ts';
import { recordRecall } from './records.ts';
import { remember } from './tools/remember.ts';
import { vantageOf } from './vantage.ts';

export function recallWriter({ paths, write }: Writer): Feature<typeof recallOperations, 'writer'> {
  return {
    handlers: {
      'recall.record': ({ sessionId, at, passages }) =>
        write((db) => recordRecall(db, sessionId, at, passages)),
      'recall.withhold': ({ ids, withheld }) => write((db) => withhold(db, ids, withheld)),
      'memory.remember': (input) => write((db) => remember(db, vantageOf(db, paths, input.asker), input)),
    },
  };
}
