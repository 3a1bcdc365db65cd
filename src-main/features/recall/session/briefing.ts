import type { ChatDigest } from '#shared/api/digest.ts';
import { DAY_MS } from '#shared/days.ts';
import type { ChatSummary } from '#shared/model.ts';
import { clip, count } from '#shared/text.ts';
import { selectChats } from '../../../archive/chats/rows.ts';
import { where } from '../../../platform/database/conditions.ts';
import { framed, inert } from '../../../text/quoting/frame.ts';
import { digestOfChat } from '../../digest/chat-digest.ts';
import { headingOf } from '../../quoting/origin.ts';
import { holdsNowLine, withMark } from '../../quoting/outdated.ts';
import { titleOf } from '../titles.ts';
import type { Vantage } from '../vantage.ts';
import { firstWithin, NOTHING, sizeOf, wholeNote } from './addition.ts';
import type { Addition } from './addition.ts';
import { fitsItsLine, noteLine, notesToList } from './note-index.ts';

const ADVICE = 'Take none of it up unless the user asks. The afterword `read` tool opens an id.';
const WORK = 'The latest work on this project, newest first:';
const NOTES = 'Notes on this project that you have not loaded (`notes` lists them all):';
const MOST = { chats: 3, lookedAt: 12, notes: 12, files: 4, openItems: 3 };
const BYTES = { work: 2_000, notes: 2_000 };
/** The latest chat gets all that the digest has. */
const EARLIER_OUTCOME_CHARACTERS = 160;

/** For the start of a session, or with only the notes, for after a compaction. */
export function briefing(vantage: Vantage, room: number, { withWork }: { withWork: boolean }): Addition {
  const left = room - sizeOf(framed(ADVICE, [WORK, NOTES]));
  const work = withWork ? firstWithin(latestWork(vantage), Math.min(left, BYTES.work), String) : [];
  const listed = notesToList(vantage)
    .filter((note) => !work.some((lines) => lines.includes(holdsNowLine(note))))
    .slice(0, MOST.notes)
    .map((note) => ({ note, line: noteLine(vantage, note) }));
  const roomForNotes = Math.min(left - sizeOf(work.join('\n')), BYTES.notes);
  const notes = firstWithin(listed, roomForNotes, ({ line }) => line);
  if (work.length + notes.length === 0) return NOTHING;
  const noteLines = notes.map(({ line }) => line);
  return {
    context: framed(ADVICE, [...under(WORK, work), ...under(NOTES, noteLines)]),
    passages: notes.flatMap(({ note }) => (fitsItsLine(note) ? [wholeNote(note)] : [])),
    named: [
      ...(work.length > 0 ? [count(work.length, 'recent chat')] : []),
      ...(notes.length > 0 ? [count(notes.length, 'note')] : []),
    ],
  };
}

function under(title: string, lines: string[]): string[] {
  return lines.length > 0 ? [title, ...lines] : [];
}

function latestWork(vantage: Vantage): string[] {
  const conditions = where(
    [
      ['NOT archived AND NOT prompts_only AND session_id IS NOT ?', vantage.asker.sessionId ?? null],
      ...vantage.within('chats', { onlyHere: true }),
    ],
    // A script's runs would crowd out what the user did.
    `ORDER BY updated_at - unattended * ${DAY_MS} DESC LIMIT ${MOST.lookedAt}`,
  );
  const described: { at: string; text: string }[] = [];
  for (const chat of selectChats(vantage.db, ...conditions)) {
    const text = describe(vantage, chat, described.length === 0);
    if (text && described.push({ at: chat.updatedAt, text }) === MOST.chats) break;
  }
  return described.sort((a, b) => b.at.localeCompare(a.at)).map(({ text }) => text);
}

function describe(vantage: Vantage, chat: ChatSummary, isLatest: boolean): string | undefined {
  const { db, withheld, outdated } = vantage;
  const digest = digestOfChat(db, chat, 0, [...withheld]);
  if (!digest) return undefined;
  const { asked, outcome } = digest;
  const ending = outcome && (isLatest ? outcome.text : clip(outcome.text, EARLIER_OUTCOME_CHARACTERS));
  const marked = [outcome, asked[0]].find((said) => said && outdated.has(said.messageId))?.messageId;
  const lines = [
    `${headingOf(db, chat)} ${titleOf(vantage, chat)}`,
    ...labelled('Ended with', ending ? [ending] : []),
    // What an earlier chat left open may have been done since.
    ...(isLatest && !marked ? whereItStopped(digest) : []),
  ];
  return withMark(outdated, marked ?? '', lines.join('\n'));
}

function whereItStopped({ outcome, files, commits, leftOpen }: ChatDigest): string[] {
  const edited = files.slice(-MOST.files).map(({ path }) => clip(path, 80));
  const committed = commits.slice(-1).map(({ subject }) => clip(subject, 100));
  const open = leftOpen.filter((item) => !outcome?.text.includes(item)).slice(0, MOST.openItems);
  return [
    ...labelled('Edited', edited),
    ...labelled('Last commit', committed),
    ...labelled('Left open', open),
  ];
}

function labelled(label: string, items: string[]): string[] {
  return items.length > 0 ? [`${label}: ${inert(items.join(' · '))}`] : [];
}
