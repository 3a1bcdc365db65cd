import path from 'node:path';
import { DraftDb } from '../../platform/database/database.ts';
import { draftOf, removeDatabase, replaceWithDraft } from '../../platform/database/drafts.ts';

// A second, small database with a copy of the tombstones and rules. Should the archive be lost, a restore reads this
// one, and so does not bring back what was erased after the backup was made.

const TABLES = ['tombstones', 'chat_deletions', 'deleted_with', 'thinned_chats', 'forget_rules'];

export function ledgerBeside(archive: string): string {
  return path.join(path.dirname(archive), 'erasures.db');
}

export function writeLedger(archive: string, key: Uint8Array): void {
  const file = ledgerBeside(archive);
  const draft = new DraftDb(draftOf(file), key);
  try {
    removeDatabase(draft.file);
    draft.run('ATTACH ? AS archive', archive);
    draft.transaction(() => {
      for (const table of TABLES) {
        draft.run(
          draft.value<string>('SELECT sql FROM archive.sqlite_schema WHERE name = ?', table) as string,
        );
        draft.run(`INSERT INTO main.${table} SELECT * FROM archive.${table}`);
      }
    });
    draft.close();
    replaceWithDraft(file);
  } finally {
    draft.close();
    removeDatabase(draft.file);
  }
}
