import type { Suspect } from '#shared/api/removed-secrets.ts';
import { SECRET_MARK } from '#shared/model.ts';
import { storedMessages } from '../../archive/chats/messages.ts';
import { CHATS_HOLDING, selectChats } from '../../archive/chats/rows.ts';
import { fullyCleaned } from '../../archive/chats/suspects.ts';
import { selectNotes } from '../../archive/notes/rows.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { Span } from '../../text/cleaning/fingerprints.ts';
import { around } from '../../text/cleaning/spellings.ts';
import { textsOf } from '../../text/messages/content.ts';

const UNDECIDED = "WHERE suspects != '[]'";
const MOST_EXCERPTS = 5;

/** What today's rules would remove from stored text, newest first. */
export function listSuspects(db: ReadDb): Suspect[] {
  const cleaner = currentCleaner(db);
  const kindsIn = (table: string, id: string) =>
    db.column<string>(`SELECT DISTINCT value FROM ${table}, json_each(suspects) WHERE ${table}.id = ?`, id);

  const inMessages = storedMessages(db, UNDECIDED).flatMap((message) =>
    selectChats(db, `WHERE key IN (${CHATS_HOLDING}) ORDER BY key LIMIT 1`, message.id).map(
      ({ id: chatId, title, source }): Suspect => ({
        id: message.id,
        chatId,
        title,
        source,
        at: new Date(message.at).toISOString(),
        kinds: kindsIn('messages', message.id),
        excerpts: excerptsOf(textsOf(message), textsOf(fullyCleaned(db, cleaner, message))),
      }),
    ),
  );
  const inNotes = selectNotes(db, UNDECIDED).map(({ id, name, text, source, updatedAt }): Suspect => ({
    id,
    chatId: null,
    title: name,
    source,
    at: updatedAt,
    kinds: kindsIn('notes', id),
    excerpts: excerptsOf([name, text], [cleaner.title(name), cleaner.text(text)]),
  }));
  return [...inMessages, ...inNotes].sort((a, b) => b.at.localeCompare(a.at));
}

function excerptsOf(stored: string[], clean: string[]): Suspect['excerpts'] {
  return stored
    .flatMap((text, index) => removedSpans(text, clean[index] ?? text).map((span) => around(text, span)))
    .filter(({ text }) => text !== SECRET_MARK)
    .slice(0, MOST_EXCERPTS);
}

/** What stands in a text where its cleaned form has marks. */
function removedSpans(text: string, clean: string): Span[] {
  const [first = '', ...kept] = clean.split(SECRET_MARK);
  let start = first.length;
  return kept.map((part, index) => {
    const found = index === kept.length - 1 ? text.length - part.length : text.indexOf(part, start + 1);
    const span: Span = [start, Math.max(start, found)];
    start = span[1] + part.length;
    return span;
  });
}
