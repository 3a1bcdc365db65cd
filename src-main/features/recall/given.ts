// Recalled and withheld passages, as the window shows them.
import type { Excerpt, RecalledPassage } from '#shared/api/recall.ts';
import { CHATS_HOLDING, selectChats, selectMessages } from '../../archive/chats/rows.ts';
import { selectNotes } from '../../archive/notes/rows.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { lineOf } from '../../text/quoting/lines.ts';
import { projectName } from '../quoting/origin.ts';
import { MARKED } from '../quoting/shown.ts';
import { turnAround } from './choosing/turns.ts';
import { isWithheld } from './marks.ts';

const WITHHELD_CHARACTERS = 300;

/** A prompt and its reply are one passage, as they were when they were marked. */
export function withheldPassages(db: ReadDb): RecalledPassage[] {
  const singles = db
    .column<string>(`${MARKED} ORDER BY revision DESC`)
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
