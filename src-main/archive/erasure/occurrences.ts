import type { Occurrence, Occurrences } from '#shared/api/erasure.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { messagesByKey, messagesHolding } from './stored-messages.ts';

const MOST_SHOWN = 500;
const CONTEXT_CHARACTERS = 70;

/** A stored text that may hold the one sought. */
interface Holder {
  place: Occurrence['place'];
  content: string;
  at: number;
  title: () => string;
}

export function findOccurrences(db: ReadDb, text: string): Occurrences {
  const each = withEachLineEnding(text).map((form) => exactOccurrences(db, form, messagesHolding(db, form)));
  return {
    total: each.reduce((sum, { total }) => sum + total, 0),
    shown: each.flatMap(({ shown }) => shown),
  };
}

export function exactOccurrences(db: ReadDb, text: string, messageKeys: readonly number[]): Occurrences {
  const holders = [...inTitlesAndNotes(db, text), ...inMessages(db, messageKeys)].sort((a, b) => b.at - a.at);
  const shown: Occurrence[] = [];
  let total = 0;
  for (const { place, content, at, title } of holders) {
    for (let start = content.indexOf(text); start >= 0; start = content.indexOf(text, start + text.length)) {
      if (++total > MOST_SHOWN) continue;
      shown.push({
        place,
        title: title(),
        at: new Date(at).toISOString(),
        ...around(content, start, start + text.length),
      });
    }
  }
  return { total, shown };
}

/** A selection and a file need not have the line endings of the stored text. */
export function withEachLineEnding(text: string): string[] {
  return [...new Set([text, text.replaceAll('\n', '\r\n')])];
}

function around(content: string, start: number, end: number): Pick<Occurrence, 'before' | 'after'> {
  const from = Math.max(0, start - CONTEXT_CHARACTERS);
  const to = end + CONTEXT_CHARACTERS;
  return {
    before: `${from > 0 ? '…' : ''}${content.slice(from, start)}`.toWellFormed(),
    after: `${content.slice(end, to)}${to < content.length ? '…' : ''}`.toWellFormed(),
  };
}

function inMessages(db: ReadDb, keys: readonly number[]): Holder[] {
  return messagesByKey(db, keys).flatMap(({ key, at, text, steps = [] }): Holder[] => {
    const title = () =>
      db.value<string>('SELECT title FROM entries JOIN chats ON key = chat WHERE message = ? LIMIT 1', key) ??
      '';
    return [
      { place: 'message', content: text, at, title },
      ...steps.map(({ detail }): Holder => ({ place: 'step', content: detail, at, title })),
    ];
  });
}

function inTitlesAndNotes(db: ReadDb, text: string): Holder[] {
  const rows = db.all<Omit<Holder, 'title'> & { title: string }>(
    `SELECT * FROM (
       SELECT 'title' AS place, agent_title AS content, updated_at AS at, title FROM chats
       UNION ALL SELECT 'title', chosen_title, updated_at, title FROM chats
       UNION ALL SELECT 'title', name,
         coalesce((SELECT max(updated_at) FROM chats WHERE project_id = projects.id), unixepoch() * 1000), name FROM projects
       UNION ALL SELECT 'note', name, updated_at, name FROM notes
       UNION ALL SELECT 'note', text, updated_at, name FROM notes
     ) WHERE instr(content, ?)`,
    text,
  );
  return rows.map((row) => ({ ...row, title: () => row.title }));
}
