import type { Note } from '#shared/api/notes.ts';
import type { Message, ToolStep } from '#shared/model.ts';
import { leadingCommands } from '../../../agents/reading/commands.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import { lineOf } from '../../../text/quoting/lines.ts';
import { whatWorkedAfter } from '../../search/what-worked.ts';
import { excerpts, hasMostOf, termsAt } from './excerpts.ts';
import type { Finder, Line } from './excerpts.ts';
import type { Lead, Place } from './leads.ts';
import type { Term } from './subject.ts';
import { messagesIn, turnAfter } from './turns.ts';
import type { Turn } from './turns.ts';
import { isQuestion, sentencesOf } from './words.ts';

/** What is quoted of a note, or of a turn and the go-aheads that followed it. */
export interface Passage {
  lead: Place;
  lines: Line[];
  /** All that it stands for. None for a note. */
  messages: Message[];
  /** ISO 8601. */
  endedAt: string;
}

/** "Yes, do it" and "Make it 12 then" name no subject, so they go on with the one before. */
const FOLLOW_UP = { bytes: 40, most: 3 };

export function passageOf(db: ReadDb, lead: Lead, find: Finder): Passage {
  const { note, turn } = lead;
  if (note) return passageOfNote(note, find);
  const own = messagesIn(db, turn);
  const followUps = followUpsOf(db, turn, editsIn(own));
  const sources = [...gistOf(own, find, lead.messageId), ...gistOf(followUps.at(-1) ?? [], find)];
  const lines = [...excerpts(sources, find), ...fixIn(db, turn, own, find)];
  const messages = [own, ...followUps].flat();
  return { lead, lines, messages, endedAt: messages.at(-1)?.at ?? '' };
}

export function passageOfNote(note: Note, find: Finder = () => []): Passage {
  const lines = excerpts([{ ...note, role: 'note' }], find);
  return { lead: { note }, lines, messages: [], endedAt: note.updatedAt };
}

/** The lines that are not just a question. */
export function statementsOf({ lines }: Passage): Line[] {
  return lines.filter(({ role, text }) => role !== 'user' || !sentencesOf(text).every(isQuestion));
}

export function newestFirst(a: Passage, b: Passage): number {
  return b.endedAt.localeCompare(a.endedAt);
}

export function termsIn(lines: readonly Line[]): Set<Term> {
  return new Set(lines.flatMap(({ terms }) => terms));
}

export function editsIn(messages: readonly Message[]): string[] {
  const steps = messages.flatMap((message) => message.steps ?? []);
  const made = steps.filter(({ kind, outcome = 'ok' }) => kind === 'edit' && outcome === 'ok');
  return [...new Set(made.map(({ detail }) => detail))];
}

/** The short prompts that carried a proposal out, or changed the same files again. */
function followUpsOf(db: ReadDb, turn: Turn, edited: readonly string[]): Message[][] {
  const followUps: Message[][] = [];
  let files = edited;
  for (let next = turnAfter(db, turn), left = FOLLOW_UP.most; next && left--; next = turnAfter(db, next)) {
    const messages = messagesIn(db, next);
    if (Buffer.byteLength(messages[0]?.text ?? '') > FOLLOW_UP.bytes) break;
    const edits = editsIn(messages);
    if (!edits.some((file) => files.length === 0 || files.includes(file))) {
      if (files.length === 0) break;
      continue;
    }
    followUps.push(messages);
    files = [...files, ...edits];
  }
  return followUps;
}

/** The prompt and the last reply. What the agent said on the way counts only if those lack its terms. */
function gistOf(messages: readonly Message[], find: Finder, foundId?: string): Message[] {
  const prompt = messages.find(({ role }) => role === 'user');
  const replies = messages.filter(({ role }) => role === 'assistant');
  const ends = [prompt, replies.at(-1)].flatMap((message) => message ?? []);
  const found = replies.find(({ id }) => id === foundId);
  if (!found || ends.includes(found)) return ends;
  const all = ends.toSpliced(-1, 0, found);
  const termsOf = (some: Message[]) => [...new Set(some.flatMap(({ text }) => termsAt(find(text))))];
  return hasMostOf(termsOf(ends), termsOf(all)) ? ends : all;
}

/** After a failed command that the prompt speaks of, the one that worked. */
function fixIn(db: ReadDb, { chat }: Turn, messages: readonly Message[], find: Finder): Line[] {
  const failed = ({ kind, outcome, detail, error = '' }: ToolStep) =>
    kind === 'command' &&
    outcome === 'failed' &&
    find([...leadingCommands(detail), error].join('\n')).some(({ of }) => of.importance > 0.5);
  const run = messages.findLast(({ steps }) => steps?.some(failed));
  if (!run?.steps) return [];
  const worked = whatWorkedAfter(db, { chat, id: run.id, step: run.steps.findLastIndex(failed) }).at(-1);
  if (!worked) return [];
  const { id, role } = run;
  return [{ id, role, start: 0, end: lineOf(run).length, text: `what worked: ${worked}`, terms: [] }];
}
