import type { Note } from '#shared/api/notes.ts';
import type { Excerpt } from '#shared/api/recall.ts';
import type { ChatSummary, Message } from '#shared/model.ts';
import { chatSummary } from '../../../archive/chats/rows.ts';
import { selectNotes } from '../../../archive/notes/rows.ts';
import { timeInFolder } from '../../../archive/projects/places.ts';
import type { Document } from '../../../archive/words/layout.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import type { Origin } from '../../../text/quoting/frame.ts';
import { lineOf } from '../../../text/quoting/lines.ts';
import { projectName } from '../../quoting/origin.ts';
import { createMatcher } from '../../search/matcher.ts';
import { Field } from '../../search/scope.ts';
import { snippetOf } from '../../search/snippets.ts';
import type { Vantage } from '../vantage.ts';
import { asksSomething, wordingOf } from './cues.ts';
import type { Cue, Wording } from './cues.ts';
import { findLeads } from './leads.ts';
import type { Lead } from './leads.ts';
import { readCues, weighByHistory } from './rarity.ts';
import { turnAround } from './turns.ts';
import { judge } from './verdict.ts';
import type { Verdict } from './verdict.ts';

export interface Line extends Excerpt {
  role: Message['role'] | 'note';
  text: string;
  cues: Cue[];
}

/** A note, or a prompt and its reply, that bears on the prompt. */
export interface Candidate extends Origin, Verdict {
  lines: Line[];
  isHere: boolean;
  /** Only its question matches, so the reply may or may not be an answer. */
  isMereQuestion: boolean;
}

interface Home {
  holder: ChatSummary | Note;
  isHere: boolean;
}

type Source = Pick<Message, 'id' | 'text' | 'at'> & Pick<Line, 'role'>;
type Finder = ReturnType<typeof createMatcher<Cue>>;

/** Three passages of this length fit in a hook's answer. The words that count must all stand within it. */
const PASSAGE_CHARACTERS = 460;
const LEAD_CHARACTERS = 140;
/** An earlier question has all the words of this one, whether or not it was answered. */
const QUESTION_WORTH = 0.6;

export function findCandidates(vantage: Vantage, prompt: string): Candidate[] {
  const wording = wordingOf(prompt);
  if (wording.cues.length === 0) return [];
  const { db, searchScope } = vantage;
  const layout = db.layout;
  const readings = readCues(db, wording, layout.messageCount);
  weighByHistory(wording, readings, layout.messageCount);
  // A condition on chats costs a pass over all of them, so what can be is left for afterwards.
  const field = new Field(db, layout, { ...searchScope, chats: vantage.places('chats') }, {});
  const find = createMatcher([...wording.cues, ...wording.sentences.flatMap(({ pairs }) => pairs)]);
  const homes = new Map<Document, Home | undefined>();
  const leads = findLeads(wording, readings, field, (document) => {
    if (!homes.has(document)) homes.set(document, homeOf(document, vantage));
    return homes.get(document) !== undefined;
  });
  return [...Map.groupBy(leads, ({ document }) => homes.get(document))].flatMap(([home, within]) =>
    home ? candidatesIn(db, home, within, wording, find) : [],
  );
}

function candidatesIn(
  db: ReadDb,
  { holder, isHere }: Home,
  leads: Lead[],
  wording: Wording,
  find: Finder,
): Candidate[] {
  // From outside, a project's name is how people ask about it. Inside, it says nothing of one chat.
  const project = projectName(db, holder);
  const named = find(project).map(({ of }) => of);
  const verdictOn = (said: Cue[], opening: Cue[]) => {
    const hasMore = said.some((cue) => !named.includes(cue)) || wording.cues.length === 1;
    const found = new Set(hasMore ? [...said, ...(isHere ? [] : named)] : []);
    return judge(wording, { found, opening: new Set(opening), isHere });
  };

  // Most leads fall short even with all that stands near them, and need not be read.
  const promising = leads.filter(({ atBest }) => verdictOn(atBest, atBest).score > 0);
  return sourcesIn(db, holder, promising).flatMap((sources) => {
    const lines = excerptsOf(sources, find);
    const { score, isClear } = verdictOn(
      lines.flatMap(({ cues }) => cues),
      lines[0]?.cues ?? [],
    );
    const { id, at } = sources.at(-1) ?? {};
    if (!id || !at || score === 0) return [];
    const origin = { id, at, source: holder.source, project };
    const isMereQuestion = onlyAsks(lines);
    const verdict = { isClear, score: isMereQuestion ? score * QUESTION_WORTH : score };
    return [{ ...origin, ...verdict, lines, isMereQuestion, isHere }];
  });
}

/** Undefined for what this session is not to be given. */
function homeOf(document: Document, vantage: Vantage): Home | undefined {
  const holder = holderOf(document, vantage);
  const standing = holder && vantage.standingOf({ ...holder, at: timeInFolder(vantage.db, holder) });
  const isHere = standing === 'here';
  return !holder || standing === 'hidden' || (!isHere && document.kind === 'note')
    ? undefined
    : { holder, isHere };
}

function holderOf({ kind, key }: Document, { db, asker }: Vantage): ChatSummary | Note | undefined {
  if (kind === 'note') return selectNotes(db, 'WHERE key = ?', key)[0];
  const chat = chatSummary(db, key);
  return chat.source === 'assistant' || chat.sessionId === asker.sessionId ? undefined : chat;
}

function sourcesIn(db: ReadDb, holder: ChatSummary | Note, leads: Lead[]): Source[][] {
  if ('text' in holder) return leads.map(() => [{ ...holder, role: 'note', at: holder.updatedAt }]);
  const ids = leads.flatMap(({ key }) => db.column<string>('SELECT id FROM messages WHERE key = ?', key));
  const turns = ids.map((id) => turnAround(db, holder.id, id));
  return [...new Map(turns.map((turn) => [turn.at(-1)?.id, turn])).values()];
}

/** The half of a turn that has more of the cues gets more of the room. */
function excerptsOf(sources: Source[], find: Finder): Line[] {
  const wholes = sources.map((source) => {
    const line = lineOf(source);
    const occurrences = find(line);
    return { ...source, line, occurrences, cueCount: new Set(occurrences.map(({ of }) => of)).size };
  });
  return wholes.map((whole) => {
    const other = wholes.find((each) => each !== whole);
    const yields = other && (other.cueCount - whole.cueCount || (whole.role === 'user' ? 1 : -1)) > 0;
    const reserved = yields ? PASSAGE_CHARACTERS - LEAD_CHARACTERS : LEAD_CHARACTERS;
    const length = PASSAGE_CHARACTERS - Math.min(other?.line.length ?? 0, reserved);
    const { snippet } = snippetOf(whole.line, whole.occurrences, length);
    const bare = snippet.replace(/^…|…$/g, '');
    const start = Math.max(0, whole.line.indexOf(bare));
    const end = start + bare.length;
    const cues = whole.occurrences.filter((at) => at.start >= start && at.end <= end).map(({ of }) => of);
    return { id: whole.id, role: whole.role, start, end, text: snippet, cues };
  });
}

function onlyAsks([first, reply]: Line[]): boolean {
  return first?.role === 'user' && asksSomething(first.text) && !reply?.cues.length;
}
