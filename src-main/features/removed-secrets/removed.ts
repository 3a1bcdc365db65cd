import type { RemovedSecret } from '#shared/api/removed-secrets.ts';
import { FINDINGS, IN_A_NOTE, MARKS_IN_NOTE } from '../../archive/erasure/secrets-to-rotate.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { seenSecrets } from './seen.ts';

type Row = Omit<RemovedSecret, 'at' | 'rotated'> & { at: number; unticked: number };

/** A message that forks share is listed once, under the chat that had it first. */
const IN_CHATS = `
  SELECT finding.value AS kind, chats.id AS chatId, title, source, count(*) AS times,
    max(at) AS at, messages.id AS messageId, sum(tick.message IS NULL) AS unticked
  FROM messages CROSS JOIN ${FINDINGS}
  WHERE secrets IS NOT NULL GROUP BY chats.key, finding.value ORDER BY kind`;

/** A note's tick holds while its number of marks does. */
const IN_NOTES = `
  SELECT '${IN_A_NOTE}' AS kind, id AS noteId, name AS title, source, ${MARKS_IN_NOTE} AS times,
    updated_at AS at, rotated_marks IS NOT ${MARKS_IN_NOTE} AS unticked
  FROM notes WHERE times > 0`;

const IN_DELETED = `
  SELECT kind, coalesce(chat_id, holder) AS deletedFrom, orphan.source, sum(times) AS times, max(at) AS at,
    coalesce(title, iif(chat_id IS NULL, 'A deleted note', 'A deleted chat')) AS title, sum(NOT rotated) AS unticked
  FROM orphaned_secrets AS orphan LEFT JOIN chats ON chats.id = chat_id
  WHERE holder NOT IN (SELECT id FROM messages) GROUP BY deletedFrom, kind`;

export function removedSecrets(db: ReadDb): RemovedSecret[] {
  const removed = [IN_CHATS, IN_NOTES, IN_DELETED]
    .flatMap((sql) => db.all<Row>(sql))
    .map(
      ({ at, unticked, ...row }) =>
        ({ ...row, at: new Date(at).toISOString(), rotated: unticked === 0 }) as RemovedSecret,
    );
  return [...removed, ...seenSecrets(db)].sort((a, b) => Date.parse(b.at) - Date.parse(a.at));
}
