import type { RemovedSecret } from '#shared/api/removed-secrets.ts';
import { SECRET_MARK } from '#shared/model.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';

type Row = Omit<RemovedSecret, 'at' | 'rotated'> & { at: number; unticked: number };

/** A message that forks share is listed once, under the chat that had it first. */
const IN_CHATS = `
  SELECT finding.value AS kind, chats.id AS chatId, title, source, count(*) AS times,
    max(at) AS at, messages.id AS messageId, sum(tick.message IS NULL) AS unticked
  FROM messages INDEXED BY messages_with_secrets CROSS JOIN json_each(secrets) AS finding
  CROSS JOIN chats ON chats.key = (SELECT min(chat) FROM entries WHERE message = messages.key)
  LEFT JOIN rotated_secrets AS tick ON tick.message = messages.id AND tick.kind = finding.value
  WHERE secrets IS NOT NULL GROUP BY chats.key, finding.value ORDER BY kind`;

/** A note keeps no list of kinds, so its marks are counted, and its tick holds while that count does. */
const MARKS = `(length(text) - length(replace(text, '${SECRET_MARK}', ''))) / ${SECRET_MARK.length}`;
const IN_NOTES = `
  SELECT 'Secret in a note' AS kind, id AS noteId, name AS title, source, ${MARKS} AS times,
    updated_at AS at, tick.message IS NULL AS unticked
  FROM notes LEFT JOIN rotated_secrets AS tick ON tick.message = id AND tick.kind = CAST(${MARKS} AS TEXT)
  WHERE times > 0`;

export function removedSecrets(db: ReadDb): RemovedSecret[] {
  return [...db.all<Row>(IN_CHATS), ...db.all<Row>(IN_NOTES)]
    .sort((a, b) => b.at - a.at)
    .map(
      ({ at, unticked, ...row }) =>
        ({ ...row, at: new Date(at).toISOString(), rotated: unticked === 0 }) as RemovedSecret,
    );
}

export function tickNote(db: WriteDb, note: string, rotated: boolean): void {
  db.run('DELETE FROM rotated_secrets WHERE message = ?', note);
  if (rotated) db.run(`INSERT INTO rotated_secrets SELECT id, ${MARKS} FROM notes WHERE id = ?`, note);
}

export function tickSecrets(db: WriteDb, chat: number, kind: string, rotated: boolean): void {
  const found = `SELECT messages.id, finding.value FROM entries JOIN messages ON messages.key = message,
    json_each(secrets) AS finding WHERE chat = ? AND finding.value = ?`;
  db.run(
    rotated
      ? `INSERT OR IGNORE INTO rotated_secrets ${found}`
      : `DELETE FROM rotated_secrets WHERE (message, kind) IN (${found})`,
    chat,
    kind,
  );
}
