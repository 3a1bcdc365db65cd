import type { Asker } from '#shared/api/memory.ts';
import type { Excerpt, RecalledPassage } from '#shared/api/recall.ts';
import { CHATS_HOLDING, selectChats, selectMessages } from '../chats/rows.ts';
import { selectNotes } from '../notes/rows.ts';
import { lineOf } from '../quoting/lines.ts';
import { projectName } from '../quoting/origin.ts';
import { WITHHELD } from '../quoting/shown.ts';
import type { ReadDb, WriteDb } from '../workspace/database.ts';
import { editField, nextRevision } from '../workspace/revisions.ts';
import { ancestorsOf } from './ancestors.ts';
import { turnAround } from './choosing/turns.ts';

export function recordRecall(db: WriteDb, sessionId: string, at: number, passages: Excerpt[][]): void {
  for (const [passage, excerpts] of passages.entries()) {
    for (const [line, { id, start, end }] of excerpts.entries())
      db.run(
        'INSERT OR IGNORE INTO recalls VALUES (?, ?, ?, ?, ?, ?, ?)',
        sessionId,
        at,
        passage,
        line,
        id,
        start,
        end,
      );
  }
}

const OWN_CHATS = `SELECT key FROM chats WHERE session_id = :sessionId
  UNION SELECT key FROM chats WHERE id IN (SELECT value FROM json_each(:ancestors))`;

/** The session's own chat, and the chats that it was forked or continued from. */
const LINEAGE = `WITH RECURSIVE lineage (key, session_id, parent_id) AS (
  SELECT key, session_id, parent_id FROM chats WHERE key IN (${OWN_CHATS})
  UNION SELECT chats.key, chats.session_id, chats.parent_id FROM chats JOIN lineage ON chats.id = lineage.parent_id)`;

/** The ids that a session has in its context: they were recalled there, or are part of the conversation. */
export function alreadyHeld(db: ReadDb, asker: Asker, ids: readonly string[]): string[] {
  const { sessionId } = asker;
  if (sessionId === undefined || ids.length === 0) return [];
  const ancestors = JSON.stringify(ancestorsOf(db, asker));
  const sql = `${LINEAGE}
    SELECT 1 FROM recalls WHERE source = :id AND session_id IN (SELECT session_id FROM lineage UNION SELECT :sessionId)
    UNION ALL SELECT 1 FROM messages JOIN entries ON message = messages.key
    WHERE id = :id AND chat IN (${OWN_CHATS})`;
  return ids.filter((id) => db.value(sql, { sessionId, ancestors, id }) !== undefined);
}

function isWithheld(db: ReadDb, id: string): boolean {
  return db.value('SELECT withheld FROM recall_marks WHERE id = ?', id) === 1;
}

/** Whether a message says, word for word, what a withheld one does. */
export function repeatsWithheld(db: ReadDb, id: string): boolean {
  const sql = `SELECT 1 FROM recall_marks CROSS JOIN messages USING (id)
    WHERE withheld AND text = (SELECT text FROM messages WHERE id = ?)`;
  return db.value(sql, id) !== undefined;
}

export function withhold(db: WriteDb, ids: readonly string[], withheld: boolean): void {
  for (const id of ids) {
    db.run('INSERT OR IGNORE INTO recall_marks (id, revision) VALUES (?, ?)', id, nextRevision(db));
    editField(db, 'recall_marks', id, 'withheld', Number(withheld));
  }
}

const WITHHELD_CHARACTERS = 300;

/** A prompt and its reply are one passage, as they were when they were marked. */
export function withheldPassages(db: ReadDb): RecalledPassage[] {
  const singles = db
    .column<string>(`${WITHHELD} ORDER BY revision DESC`)
    .flatMap((id) => passageOf(db, [{ id, start: 0, end: WITHHELD_CHARACTERS }]));
  const turnOf = ({ chatId, lines: [line] }: RecalledPassage) =>
    chatId && line ? turnAround(db, chatId, line.id)[0]?.id : line?.id;
  return [...Map.groupBy(singles, turnOf).values()].flatMap((parts) => {
    const lines = parts.toSorted((a, b) => a.at.localeCompare(b.at)).flatMap((part) => part.lines);
    return parts.slice(0, 1).map((part) => ({ ...part, lines }));
  });
}

/** A hook and the agent's own record of the prompt come within moments of each other, in either order. */
const SAME_PROMPT_MS = 5_000;

/** A prompt has no id yet when its hook runs, so each recall goes to the prompt that is nearest in time. */
export function givenTo(db: ReadDb, chatKey: number): Record<string, RecalledPassage[]> {
  const recalls = db.all<Excerpt & { at: number; passage: number }>(
    `SELECT source AS id, start, end, at, passage FROM recalls
     WHERE session_id = (SELECT session_id FROM chats WHERE key = :chatKey)
       AND at <= (SELECT updated_at FROM chats WHERE key = :chatKey) + ${SAME_PROMPT_MS}
     ORDER BY at, passage, line`,
    { chatKey },
  );
  if (recalls.length === 0) return {};
  const prompts = db.all<{ id: string; at: number }>(
    "SELECT id, at FROM entries JOIN messages ON messages.key = message WHERE chat = ? AND role = 'user'",
    chatKey,
  );
  const given: Record<string, RecalledPassage[]> = {};
  for (const [at, ofPrompt] of Map.groupBy(recalls, (recall) => recall.at)) {
    const [nearest] = prompts.toSorted((a, b) => Math.abs(a.at - at) - Math.abs(b.at - at));
    const passages = [...Map.groupBy(ofPrompt, ({ passage }) => passage).values()];
    const shown = passages.flatMap((excerpts) => passageOf(db, excerpts));
    if (nearest && shown.length > 0) (given[nearest.id] ??= []).push(...shown);
  }
  return given;
}

/** Read from its sources as they are now, so what has been erased since is gone from here too. */
function passageOf(db: ReadDb, excerpts: readonly Excerpt[]): RecalledPassage[] {
  const sources = excerpts.flatMap(({ id, start, end }) => {
    const source = sourceOf(db, id);
    if (!source) return [];
    const whole = lineOf(source);
    const text = `${start > 0 ? '…' : ''}${whole.slice(start, end)}${end < whole.length ? '…' : ''}`;
    return [{ ...source, line: { id, role: source.role, text: text.toWellFormed() } }];
  });
  const last = sources.at(-1);
  if (!last) return [];
  const { chatId, title, at, document } = last;
  const lines = sources.map(({ line }) => line);
  const neverAgain = lines.some(({ id }) => isWithheld(db, id));
  return [
    { chatId, title, at, source: document.source, project: projectName(db, document), lines, neverAgain },
  ];
}

function sourceOf(db: ReadDb, id: string) {
  const [note] = selectNotes(db, 'WHERE notes.id = ?', id);
  if (note) {
    const { name: title, updatedAt: at, text } = note;
    return { document: note, chatId: null, title, at, text, role: 'note' as const };
  }
  const [message] = selectMessages(db, 'WHERE messages.id = ? LIMIT 1', id);
  const [chat] = selectChats(db, `WHERE key IN (${CHATS_HOLDING}) ORDER BY started_at, key`, id);
  return message && chat && { ...message, document: chat, chatId: chat.id, title: chat.title };
}
