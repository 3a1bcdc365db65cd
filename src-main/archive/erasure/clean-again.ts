import { outdateProject } from '../../features/sync/ledger.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { refreshChat } from '../chats/store.ts';
import { cleanFolderNames } from '../folders/cleaning.ts';
import { cleanNotesAgain } from '../notes/store.ts';
import { withoutForgotten } from '../projects/veils.ts';
import { nextRevision } from '../schema/revisions.ts';
import { indexMessages, unindexMessages } from '../words/message-index.ts';
import { messagesByKey } from './stored-messages.ts';

const TITLES = [
  ['chats', 'agent_title'],
  ['chats', 'chosen_title'],
  ['projects', 'name'],
] as const;

/** Runs stored messages through a cleaner whose rules have changed. Says whether any changed. */
export function cleanMessagesAgain(db: WriteDb, cleaner: Cleaner, keys: readonly number[]): boolean {
  const altered = new Map<number, CleanMessage>();
  for (const stored of messagesByKey(db, keys)) {
    const clean = cleaner.message({ ...stored, position: 0 });
    if (clean.secrets?.length !== (stored.secrets?.length ?? 0)) altered.set(stored.key, clean);
  }
  if (altered.size === 0) return false;

  unindexMessages(db, [...altered.keys()]);
  for (const [key, { text, steps, secrets }] of altered) {
    db.run(
      'UPDATE messages SET text = ?, steps = ?, secrets = ? WHERE key = ?',
      text,
      steps ? JSON.stringify(steps) : null,
      JSON.stringify(secrets),
      key,
    );
  }
  const revision = nextRevision(db);
  const chats = db.column<number>(
    `UPDATE entries SET revision = ? WHERE message ${AMONG} RETURNING chat`,
    revision,
    JSON.stringify([...altered.keys()]),
  );
  for (const chat of new Set(chats)) refreshChat(db, chat, revision);
  indexMessages(db, altered);
  return true;
}

/** A project's name counts as a title. Says whether any changed. */
export function cleanTitlesAndNotesAgain(db: WriteDb, cleaner: Cleaner): boolean {
  const changes = () => db.value<number>('SELECT total_changes()');
  const before = changes();
  cleanFolderNames(db, withoutForgotten(db));
  for (const [table, field] of TITLES) {
    const titles = db.all<{ id: string; title: string }>(
      `SELECT id, ${field} AS title FROM ${table} WHERE ${field} IS NOT NULL`,
    );
    for (const { id, title } of titles) {
      const clean = cleaner.title(title);
      if (clean === title) continue;
      db.run(`UPDATE ${table} SET ${field} = ?, revision = ? WHERE id = ?`, clean, nextRevision(db), id);
      if (table === 'projects') outdateProject(db, id);
    }
  }
  cleanNotesAgain(db, cleaner);
  return changes() !== before;
}
