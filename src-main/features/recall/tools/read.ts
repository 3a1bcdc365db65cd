import type { Note } from '#shared/api/notes.ts';
import { AfterwordError } from '#shared/errors.ts';
import type { ChatSummary, Message } from '#shared/model.ts';
import { stepLine } from '#shared/steps.ts';
import { clip } from '#shared/text.ts';
import { CHATS_HOLDING, selectChats } from '../../../archive/chats/rows.ts';
import { selectNotes } from '../../../archive/notes/rows.ts';
import { where } from '../../../platform/database/conditions.ts';
import { framed, inert, quoted, SPEAKERS } from '../../../text/quoting/frame.ts';
import { headingOf } from '../../quoting/origin.ts';
import { withMark } from '../../quoting/outdated.ts';
import { shownBeside, shownMessages } from '../../quoting/shown.ts';
import { titleOf } from '../titles.ts';
import type { Vantage } from '../vantage.ts';

interface Request {
  id: string;
  before: number;
  after: number;
  page: number;
}

/** With its neighbours, an answer stays near 3,000 tokens. */
const PAGE_CHARACTERS = 6_000;
const NEIGHBOURS_CHARACTERS = 5_000;

/** What is out of scope gets the same answer as what does not exist. */
export function read(vantage: Vantage, request: Request): string {
  const { db } = vantage;
  const id = request.id.trim();
  const [note] = selectNotes(db, ...where([['notes.id = ?', id], ...vantage.within('notes')]));
  if (note) return readNote(vantage, note, request.page);
  const holding = where(
    [[`chats.id = ? OR key IN (${CHATS_HOLDING})`, id, id], ...vantage.within('chats')],
    'ORDER BY started_at, key',
  );
  for (const chat of selectChats(db, ...holding)) {
    const answer = readAround(vantage, chat, { ...request, id });
    if (answer) return answer;
  }
  throw new AfterwordError('not-found', 'There is no message, chat or note with that id.');
}

function readNote(vantage: Vantage, note: Note, page: number): string {
  const { text, advice } = pageOf(note.text, page);
  return framed(advice, [
    `${headingOf(vantage.db, note)} ${inert(note.name)}`,
    withMark(vantage.outdated, note.id, quoted(text)),
  ]);
}

function readAround(
  vantage: Vantage,
  chat: ChatSummary,
  { id, before, after, page }: Request,
): string | undefined {
  const { db } = vantage;
  // A chat's own id stands for its last message.
  const [centre] = shownMessages(
    db,
    chat.id,
    'AND :id IN (messages.id, :chat) ORDER BY position DESC LIMIT 1',
    { id },
  );
  if (!centre) return undefined;

  const earlier = page === 1 ? shownBeside(db, chat.id, 'before', centre.id, before).reverse() : [];
  const later = page === 1 ? shownBeside(db, chat.id, 'after', centre.id, after) : [];

  const share = Math.floor(NEIGHBOURS_CHARACTERS / (earlier.length + later.length || 1));
  const describe = ({ role, id: own }: Message, text: string) =>
    withMark(vantage.outdated, own, `${SPEAKERS[role]}, id ${inert(own)}:\n${quoted(text)}`);
  const neighbour = (message: Message) => describe(message, clip(textOf(message), share));
  const { text, advice } = pageOf(textOf(centre), page);
  return framed(`Read another id to move along, or to see a shortened message in full. ${advice}`.trim(), [
    `${headingOf(db, chat, { at: centre.at })} ${titleOf(vantage, chat)}`,
    ...earlier.map(neighbour),
    describe(centre, text),
    ...later.map(neighbour),
  ]);
}

function textOf({ text, steps = [] }: Message): string {
  return [text, ...steps.map(stepLine)].join('\n');
}

function pageOf(whole: string, page: number): { text: string; advice: string } {
  const pages = Math.max(1, Math.ceil(whole.length / PAGE_CHARACTERS));
  if (page > pages) throw new AfterwordError('invalid-input', `That text ends with page ${pages}.`);
  return {
    text: whole.slice((page - 1) * PAGE_CHARACTERS, page * PAGE_CHARACTERS),
    advice: page < pages ? `The text goes on: call again with page ${page + 1} of ${pages}.` : '',
  };
}
