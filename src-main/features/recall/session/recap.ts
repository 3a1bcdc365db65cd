// What a summary is likely to drop: the user's own words, the plan, and the files in hand.
import type { Role } from '#shared/model.ts';
import { clip, count } from '#shared/text.ts';
import { agents } from '../../../agents/registry.ts';
import { madeIn } from '../../../archive/chats/made.ts';
import { PLAN } from '../../../text/messages/arrival.ts';
import { inert } from '../../../text/quoting/frame.ts';
import { isDirective, sentencesOf } from '../../../text/words/directives.ts';
import { withMark } from '../../quoting/outdated.ts';
import { WITHHELD } from '../../quoting/shown.ts';
import type { Vantage } from '../vantage.ts';
import { firstWithin, NOTHING, sizeOf } from './addition.ts';
import type { Addition } from './addition.ts';

const OPENING = `<afterword-session>
This session was compacted. This is from before that, oldest first. The user's constraints still hold unless a later request changed them. Do not repeat work that is done. The afterword \`read\` tool opens an id.`;
const CLOSING = '</afterword-session>';
const SHARES = { plan: 1 / 3, files: 1 / 8 };
/** A request that is cut shorter than this says too little to be worth its line. */
const LEAST_BYTES = 240;
/** Of a long session's requests, these always stay: the first, which set the task, and so many of the last. */
const LATEST_KEPT = 3;
/** Past this, a prompt is mostly pasted. */
const SEARCHED_CHARACTERS = 8_000;

const SHOWN = `NOT undone AND messages.id NOT IN (${WITHHELD})`;

/** The plans that are known only by the prompt that accepts them. */
const ACCEPTED = `SELECT (
    SELECT key FROM entries JOIN messages ON key = message
    WHERE chat = :chat AND position < accepting.position AND role = 'assistant' AND NOT undone ORDER BY position DESC
  ) FROM entries AS accepting JOIN messages ON key = message
  WHERE chat = :chat AND role = 'user' AND text = :accepting AND NOT undone`;

interface Said {
  id: string;
  role: Role;
  text: string;
}

export function recap(vantage: Vantage, room: number): Addition {
  const { db, asker, outdated } = vantage;
  const chat = db.value<number>('SELECT key FROM chats WHERE session_id = ?', asker.sessionId ?? null);
  if (chat === undefined) return NOTHING;
  const said = db.all<Said>(
    `SELECT id, role, substr(text, 1, ${SEARCHED_CHARACTERS}) AS text FROM entries JOIN messages ON key = message
     WHERE chat = :chat AND (role = 'user' OR id GLOB '*${PLAN}' OR key IN (${ACCEPTED})) AND ${SHOWN} ORDER BY position`,
    { chat, accepting: (asker.agent && agents[asker.agent].acceptsPlanWith) ?? null },
  );
  const plan = said.filter(({ role }) => role !== 'user').slice(-1);
  const files = madeIn(db, chat, SHOWN).files.map(({ path }) => inert(path));
  const inHand = firstWithin(files.toReversed(), room * SHARES.files, String).toReversed();
  const rest = [
    ...plan.map((each) =>
      withMark(outdated, each.id, lineWithin('The latest plan', each, room * SHARES.plan)),
    ),
    ...(inHand.length > 0 ? [`Files edited: ${inHand.join(' ')}`] : []),
  ];
  const prompts = said.filter(({ role }) => role === 'user');
  const describe = (prompt: Said, bytes: number) =>
    withMark(outdated, prompt.id, lineWithin('user', prompt, bytes));
  const requests = fitted(prompts, room - sizeOf([OPENING, ...rest, CLOSING].join('\n')), describe);
  if (requests.length === 0) return NOTHING;
  return {
    context: [OPENING, ...requests, ...rest, CLOSING].join('\n'),
    passages: [],
    named: [count(requests.length, 'earlier request'), ...plan.map(() => 'the plan')],
  };
}

/** Chooses as many as can have a short line, and then lets those share the room evenly. */
function fitted(prompts: Said[], room: number, describe: (prompt: Said, bytes: number) => string): string[] {
  const distinct = prompts.filter((prompt, index) => index === 0 || prompt.text !== prompts[index - 1]?.text);
  const newest = distinct.toReversed();
  const byWorth = new Set([
    ...distinct.slice(0, 1),
    ...newest.slice(0, LATEST_KEPT),
    ...newest.filter(({ text }) => sentencesOf(text).some(isDirective)),
    ...newest,
  ]);
  const chosen = new Set(firstWithin([...byWorth], room, (prompt) => describe(prompt, LEAST_BYTES)));
  const linesAt = (bytes: number) =>
    distinct.flatMap((prompt) => (chosen.has(prompt) ? describe(prompt, bytes) : []));
  for (let bytes = room; bytes > LEAST_BYTES; bytes *= 0.8) {
    const lines = linesAt(bytes);
    if (sizeOf(lines.join('\n')) <= room) return lines;
  }
  return linesAt(LEAST_BYTES);
}

/** A text that is too long keeps its opening and its constraints, and names the id under which it can be read. */
function lineWithin(speaker: string, { id, text }: Said, bytes: number): string {
  const flat = (part: string) => inert(part.replace(/\s+/g, ' ').trim());
  if (sizeOf(flat(text)) <= bytes) return `${speaker}: ${flat(text)}`;
  const sentences = sentencesOf(text).map((sentence) => ({
    sentence,
    short: within(flat(sentence), bytes / 2 - 4),
  }));
  const byWorth = new Set([
    ...sentences.slice(0, 1),
    ...sentences.filter(({ sentence }) => isDirective(sentence)),
    ...sentences,
  ]);
  const kept = new Set(firstWithin([...byWorth], bytes, ({ short }) => short));
  const parts = sentences.map((each) => (kept.has(each) ? each.short : '…'));
  return `${speaker} (shortened, id ${inert(id)}): ${parts.join(' ').replace(/…(?: …)+/g, '…')}`;
}

function within(text: string, bytes: number): string {
  return sizeOf(text) <= bytes ? text : clip(text, Math.floor((text.length * bytes) / sizeOf(text)));
}
