import type { RemovedSecret } from '#shared/api/secrets.ts';
import type { ReadDb, WriteDb } from '../workspace/database.ts';

type Row = Omit<RemovedSecret, 'at' | 'rotated'> & { at: number; unticked: number };

/** A message that forks share is listed once, under the chat that had it first. */
export function removedSecrets(db: ReadDb): RemovedSecret[] {
  const rows = db.all<Row>(
    `SELECT finding.value AS kind, chats.id AS chatId, title, source, count(*) AS times,
       max(at) AS at, messages.id AS messageId, sum(tick.message IS NULL) AS unticked
     FROM messages INDEXED BY messages_with_secrets CROSS JOIN json_each(secrets) AS finding
     CROSS JOIN chats ON chats.key = (SELECT min(chat) FROM entries WHERE message = messages.key)
     LEFT JOIN rotated_secrets AS tick ON tick.message = messages.id AND tick.kind = finding.value
     WHERE secrets IS NOT NULL GROUP BY chats.key, finding.value ORDER BY at DESC, kind`,
  );
  return rows.map(({ at, unticked, ...row }) => ({
    ...row,
    at: new Date(at).toISOString(),
    rotated: unticked === 0,
  }));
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
