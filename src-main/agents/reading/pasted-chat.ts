// An agent that is given no session takes a chat as one prompt, which `handoff/first-prompt.ts` writes. Each part has a
// seal in its heading: its length and its checksum. What a seal fits is ours, and all else is the user's own.
import { crc32 } from 'node:zlib';
import { readCopyMark } from '../copy-mark.ts';
import type { Inheritance } from '../sessions.ts';

export const SPEAKERS = {
  user: 'User',
  assistant: 'Agent',
  tools: 'Tool call',
  summary: 'Summary of the start',
};
export const CLOSING =
  'That is the conversation so far. Say in one sentence where it stands, and wait for my next message.';

const LABEL = String.raw`\[Copy\s+(?<mark>afterword-[\w-]{1,100})\]`;
const SPEAKER = Object.values(SPEAKERS)
  .join('|')
  .replaceAll(' ', String.raw`\s+`);
const SEAL = String.raw`\(#(?<length>\d+)-(?<checksum>[\da-f]{6})\)`;
const HEADING = new RegExp(String.raw`(?<name>${LABEL}|${SPEAKER})\s+${SEAL}:`, 'g');
/** Terminals and agents change white space, drop what does not show, and escape with backslashes. Seals count none of it. */
const UNCOUNTED = String.raw`\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}\\`;
const VISIBLE = new RegExp(String.raw`[^\s${UNCOUNTED}]+`, 'gu');
/** What may follow the last character that counts, such as the selector of an emoji. */
const TAIL = new RegExp(String.raw`^[\s${UNCOUNTED}]*(?:\n|\r|$)`, 'u');

export const labelFor = (mark: string) => `[Copy ${mark}]`;

const visibleIn = (text: string) => text.match(VISIBLE)?.join('') ?? '';
const checksumOf = (text: string) => crc32(visibleIn(text)).toString(16).padStart(8, '0').slice(0, 6);

/** A seal inside the text is broken, so that it begins no part. */
export function sealed(name: string, text: string): string {
  const body = text.toWellFormed().replace(new RegExp(SEAL, 'g'), '(# $1-$2)');
  return `${name} (#${visibleIn(body).length}-${checksumOf(name + body)}):\n${body}`;
}

export interface PastedChat {
  original: Inheritance;
  /** Without summaries and tool calls, whose results no chat holds. */
  turns: { role: 'user' | 'assistant'; text: string }[];
}

/** Takes a prompt apart. The `rest` is all that is around the copies, with each part of them that was edited. */
export function readPastedChats(prompt: string): { copies: PastedChat[]; rest: string } {
  const copies: PastedChat[] = [];
  const headings = prompt.includes('[Copy') ? [...prompt.matchAll(HEADING)] : [];
  const own = [prompt.slice(0, headings[0]?.index)];
  for (const [index, heading] of headings.entries()) {
    const { name = '', mark, length, checksum } = heading.groups ?? {};
    const original = readCopyMark(mark);
    if (original) copies.push({ original, turns: [] });
    const copy = copies.at(-1);
    const text = prompt.slice(heading.index + heading[0].length, headings[index + 1]?.index);
    const end = endOfVisible(text, Number(length));
    const body = text.slice(0, end) + (TAIL.exec(text.slice(end))?.[0] ?? '');
    const isOurs = copy !== undefined && checksumOf(name + body) === checksum;
    own.push(isOurs ? text.slice(body.length) : `${name}:${text}`);
    const role = (['user', 'assistant'] as const).find((each) => SPEAKERS[each] === name);
    if (isOurs && role) copy.turns.push({ role, text: unquoted(body) });
  }
  if (copies.length === 0) return { copies, rest: prompt };
  const parts = own.map((part) => withLineFeeds(part).trim()).filter(Boolean);
  return { copies, rest: parts.join('\n\n') || CLOSING };
}

/** Where a text has had that many visible characters. */
function endOfVisible(text: string, count: number): number {
  let left = count;
  for (const { 0: run, index } of text.matchAll(VISIBLE)) {
    if (run.length >= left) return index + left;
    left -= run.length;
  }
  return text.length;
}

/** A terminal may send each line break as a carriage return. */
const withLineFeeds = (text: string) => text.replace(/\r\n?/g, '\n');
const unquoted = (body: string) => withLineFeeds(body).trim().replace(/^> ?/gm, '');
