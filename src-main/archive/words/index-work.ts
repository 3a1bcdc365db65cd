import { AppendDb, DraftDb, ScanDb } from '../../platform/database/database.ts';
import { draftOf, removeDatabase } from '../../platform/database/drafts.ts';
import { lastKeys } from '../schema/revisions.ts';
import { createIndex, extendIndex, indexFileBeside, lacks, usableState } from './index-file.ts';
import type { IndexState } from './index-file.ts';
import { isScattered, mergeSegments } from './segments.ts';
import { asIndexError } from './word-index.ts';

/** Long enough for FTS5 to write large segments. A new turn waits for one step of a rebuild at most. */
const STEP_MS = { live: 500, draft: 150 };
/** The writer cannot ask for the next step while it is in a transaction, and those of a restore take seconds. */
const MOST_STEPS_UNASKED = 4;

/** What the indexer's thread does when asked. It holds the only connection that writes to the index. */
export function indexWork(file: string, key: Uint8Array) {
  const archive = new ScanDb(file, key);
  const live = new AppendDb(indexFileBeside(file), key);
  const draft = new DraftDb(draftOf(live.file), key);
  let isDrafting = false;

  return {
    /** Gives the state that the index is then in. */
    extend(): IndexState | undefined {
      try {
        for (let steps = 1; ; steps++) {
          extendIndex(live, archive, STEP_MS.live);
          const state = usableState(live, archive);
          if (!state || !lacks(state, lastKeys(archive)) || steps === MOST_STEPS_UNASKED) return state;
        }
      } catch (error) {
        throw asIndexError(error);
      }
    },

    /** Both say whether there may be more to merge. */
    beginMerging: () => isScattered(live) && mergeSegments(live, 'first'),
    goOnMerging: () => mergeSegments(live, 'next'),

    /** Gives the share of the archive that the draft has by now. */
    extendDraft(): number {
      if (!isDrafting) {
        createIndex(draft, archive);
        isDrafting = true;
      }
      return extendIndex(draft, archive, STEP_MS.draft);
    },

    /** Leaves the draft with all that the index has, ready to take its place. */
    finishDraft(): void {
      extendIndex(draft, archive);
      draft.switchToLog();
      draft.close();
      isDrafting = false;
    },

    dropDraft(): void {
      draft.close();
      isDrafting = false;
      removeDatabase(draft.file);
    },

    /** Lets go of the files, so that they can be replaced. */
    close(): void {
      archive.close();
      live.close();
    },
  };
}

export type IndexWork = ReturnType<typeof indexWork>;
