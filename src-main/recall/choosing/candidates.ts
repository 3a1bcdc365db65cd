import type { Excerpt } from '#shared/api/recall.ts';
import type { Message } from '#shared/model.ts';
import type { Origin } from '../../quoting/frame.ts';
import { lineOf } from '../../quoting/lines.ts';
import { projectName } from '../../quoting/origin.ts';
import { layoutOf } from '../../search/layout.ts';
import { createMatcher } from '../../search/matcher.ts';
import { search } from '../../search/search.ts';
import type { Found } from '../../search/search.ts';
import { snippetOf } from '../../search/snippets.ts';
import type { Vantage } from '../vantage.ts';
import { asksSomething, weighByHistory, wordingOf } from './cues.ts';
import type { Cue, Wording } from './cues.ts';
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

type Source = Pick<Message, 'id' | 'text' | 'at'> & Pick<Line, 'role'>;
type Finder = ReturnType<typeof createMatcher<Cue>>;

const CHATS_CONSIDERED = 10;
const MESSAGES_PER_CHAT = 3;
/** Three passages of this length fit in a hook's answer. The words that count must all stand within it. */
const PASSAGE_CHARACTERS = 460;
const LEAD_CHARACTERS = 140;
/** An earlier question has all the words of this one, whether or not it was answered. */
const QUESTION_WORTH = 0.6;

export function findCandidates(vantage: Vantage, prompt: string): Candidate[] {
  const wording = wordingOf(prompt);
  const { cues } = wording;
  if (cues.length === 0) return [];
  const { db, searchScope } = vantage;
  const { found } = search(db, {
    query: cues.map(({ word }) => word.replaceAll(' ', '-')).join(' '),
    plain: true,
    // A condition on chats costs a pass over all of them, so what can be is left for afterwards.
    scope: { ...searchScope, chats: vantage.places('chats') },
    limit: CHATS_CONSIDERED,
    passages: MESSAGES_PER_CHAT,
  });
  const words = found.flatMap(({ passages }) => passages.flatMap((passage) => passage.words));
  weighByHistory(cues, new Map(words.map(({ word, rarity }) => [word, rarity])), layoutOf(db).messageCount);
  const find = createMatcher([...cues, ...wording.sentences.flatMap(({ pairs }) => pairs)]);
  return found
    .filter(
      ({ chat }) => !chat || (chat.source !== 'assistant' && chat.sessionId !== vantage.asker.sessionId),
    )
    .flatMap((each) => candidatesIn(each, vantage, wording, find));
}

function candidatesIn(found: Found, vantage: Vantage, wording: Wording, find: Finder): Candidate[] {
  const { db } = vantage;
  const document = found.chat ?? found.note;
  const standing = vantage.standingOf(document);
  if (standing === 'hidden' || (standing === 'elsewhere' && found.note)) return [];
  // People seldom name the project that they are in. From outside, its name is how they ask about it.
  const project = projectName(db, document);
  const named = find(project).map(({ of }) => of);
  const verdictOn = (cues: Cue[]) => {
    const hasMore = cues.some((cue) => !named.includes(cue));
    return judge(wording, new Set(hasMore || wording.cues.length === 1 ? [...cues, ...named] : []), standing);
  };

  // Most chats fall short even with all their matches taken together, and need not be read.
  const anywhere = new Set(found.passages.flatMap(({ words }) => words.map(({ word }) => word)));
  const atBest = wording.sentences.flatMap(({ cues, pairs }) => {
    const met = cues.filter(({ word }) => anywhere.has(word));
    return met.length > 1 ? [...met, ...pairs] : met;
  });
  if (verdictOn(atBest).score === 0) return [];
  return sourcesIn(found, vantage).flatMap((sources) => {
    const lines = excerptsOf(sources, find);
    const { score, isClear } = verdictOn(lines.flatMap(({ cues }) => cues));
    const { id, at } = sources.at(-1) ?? {};
    if (!id || !at || score === 0) return [];
    const origin = { id, at, source: document.source, project };
    const isMereQuestion = onlyAsks(lines);
    const verdict = { isClear, score: isMereQuestion ? score * QUESTION_WORTH : score };
    return [{ ...origin, ...verdict, lines, isMereQuestion, isHere: standing === 'here' }];
  });
}

function sourcesIn({ chat, note, passages }: Found, { db }: Vantage): Source[][] {
  if (note) return [[{ id: note.id, role: 'note', text: note.text, at: note.updatedAt }]];
  const spoken = passages.filter(({ role }) => role !== 'tools');
  return spoken.map(({ messageId }) => turnAround(db, chat.id, messageId));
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
