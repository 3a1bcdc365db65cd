import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';

/** Notes what today's rules would remove from a note, as `noteSuspects` does for a message. */
export function noteSuspectsOfNote(db: WriteDb, cleaner: Cleaner, id: string): void {
  const text = db.value<string>(
    "SELECT name || char(10) || text FROM notes WHERE id = ? AND suspects IS NOT '[]'",
    id,
  );
  if (text === undefined) return;
  const { secrets } = cleaner.message({ id, position: 0, role: 'user', at: 0, text });
  const suspects = secrets.length > 0 ? JSON.stringify(secrets) : null;
  db.run('UPDATE notes SET suspects = :suspects WHERE id = :id AND suspects IS NOT :suspects', {
    suspects,
    id,
  });
}
