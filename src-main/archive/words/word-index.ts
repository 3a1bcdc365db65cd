import { AfterwordError } from '#shared/errors.ts';
import { ReadDb } from '../../platform/database/database.ts';
import { storageFault } from '../../platform/workspace/storage-faults.ts';
import { ArchiveDb } from '../schema/migrate.ts';
import { indexFileBeside, usableState } from './index-file.ts';
import { Layout } from './layout.ts';

const unusable = () =>
  new AfterwordError(
    'no-index',
    'The search index has to be built again, which needs a workspace that can be written.',
  );

/** Damage to the index is no damage to the workspace: it only calls for a new one. */
export function asIndexError(error: unknown): unknown {
  return storageFault(error)?.kind === 'damaged' ? unusable() : error;
}

class WordIndex extends ReadDb {
  protected override execute: ReadDb['execute'] = (sql, values, act) => {
    try {
      return super.execute(sql, values, act);
    } catch (error) {
      throw asIndexError(error);
    }
  };
}

/** The archive, with what it takes to search it. */
export class SearchableDb extends ArchiveDb {
  readonly #words = new WordIndex(indexFileBeside(this.file), this.key);
  #isChecked = false;
  #layout = new Layout();

  /** Its rows count only through the layout, which has just the messages that the archive still holds. */
  get words(): ReadDb {
    this.#isChecked ||= usableState(this.#words, this) !== undefined;
    if (!this.#isChecked) throw unusable();
    return this.#words;
  }

  checkWords(): void {
    if (this.words.value('PRAGMA quick_check(1)') !== 'ok') throw unusable();
  }

  /** As of the connection's snapshot. Only what has changed since the last call is read. */
  get layout(): Layout {
    if (this.#layout.isMostlyStale) this.#layout = new Layout();
    this.#layout.refresh(this);
    return this.#layout;
  }

  override close(): void {
    this.#words.close();
    this.#isChecked = false;
    super.close();
  }
}
