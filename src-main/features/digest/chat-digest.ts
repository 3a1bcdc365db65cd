import type { ChatDigest } from '#shared/api/digest.ts';
import { shownLine } from '#shared/markdown/shown.ts';
import type { ChatSummary, Role, ToolStep } from '#shared/model.ts';
import { clip, firstLine } from '#shared/text.ts';
import { leadingCommands, onlyLooks } from '../../agents/reading/commands.ts';
import { madeIn } from '../../archive/chats/made.ts';
import { chatKey } from '../../archive/chats/rows.ts';
import { AMONG } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { titleFromPrompts } from '../../text/messages/prompt-title.ts';

const MOST_ASKED = 3;
/** A later prompt as short as this is a go-ahead. */
const FEW_BYTES = 24;
const MOST_CLOSING_TURNS = 3;
const HANDS_IN = /\b(?:git (?:commit|push)|gh pr create)\b/;
const PREPARES = /\bgit (?:add|status|diff|log|branch)\b/;
const CHARACTERS = { line: 160, outcome: 300 };
const MOST_OPEN_ITEMS = 3;
const OPEN_HEADING =
  /^[#*_ ]*(?:next steps?|remaining|still (?:open|to do)|to-?dos?|follow-?ups?|open (?:questions|items)|not done)\b.{0,30}\n+((?:\s*(?:[-*]|\d+\.) .*\n?)+)/im;

interface Said {
  id: string;
  role: Role;
  text: string;
  position: number;
}

/** Undefined for a chat with nothing of its own in the period: what a fork has inherited is its parent's work. */
export function digestOfChat(
  db: ReadDb,
  chat: ChatSummary,
  since: number,
  hidden: readonly string[],
): ChatDigest | undefined {
  const key = chatKey(db, chat.id) ?? 0;
  const own = `at >= ? AND messages.id NOT ${AMONG} AND message NOT IN (SELECT message FROM entries WHERE chat = ?)`;
  const values = [since, JSON.stringify(hidden), chatKey(db, chat.parentId ?? '') ?? 0];
  const from = (joined = '') =>
    `FROM entries CROSS JOIN messages ON messages.key = message ${joined} WHERE chat = ? AND NOT undone AND ${own}`;
  const said = (condition: string, order: string, limit: number) =>
    db.all<Said>(
      `SELECT id, role, text, position ${from()} AND ${condition} ORDER BY position ${order} LIMIT ${limit}`,
      key,
      ...values,
    );

  const [last] = said('true', 'DESC', 1);
  if (!last) return undefined;
  const stepsAfter = (position: number) =>
    db.all<ToolStep>(
      `SELECT kind, detail ${from('CROSS JOIN steps USING (message)')} AND position > ${position}`,
      key,
      ...values,
    );
  const replyBefore = (position: number) =>
    said(`role = 'assistant' AND position < ${position}`, 'DESC', 1)[0];
  let reply = replyBefore(last.position + 1);
  // After "commit this", the result is still the work, and not the word that it is committed.
  for (const prompt of said("role = 'user'", 'DESC', MOST_CLOSING_TURNS)) {
    if (Buffer.byteLength(prompt.text) > FEW_BYTES || !onlyHandsIn(stepsAfter(prompt.position))) break;
    reply = replyBefore(prompt.position) ?? reply;
  }
  const commands = db.all<{ detail: string; outcome: string | null }>(
    `SELECT detail, outcome ${from('CROSS JOIN steps USING (message)')} AND kind = 'command' ORDER BY position DESC, number DESC LIMIT 10`,
    key,
    ...values,
  );
  const lastTry = commands.find(({ detail }) => !onlyLooks(detail));
  const asked = said("role = 'user'", 'ASC', 10 * MOST_ASKED)
    .map(({ id, text }) => ({ messageId: id, text: clip(titleFromPrompts([text]) ?? '', CHARACTERS.line) }))
    .filter(({ text }, index) => Buffer.byteLength(text) > (index === 0 ? 0 : FEW_BYTES));
  const { id, title, source, updatedAt } = chat;
  return {
    id,
    title,
    source,
    updatedAt,
    asked: asked.slice(0, MOST_ASKED),
    outcome: reply ? { messageId: reply.id, text: opening(reply.text, CHARACTERS.outcome) } : null,
    ...madeIn(db, key, own, ...values),
    leftOpen: [
      ...(lastTry?.outcome === 'failed'
        ? [`The last command failed: ${clip(firstLine(lastTry.detail), CHARACTERS.line)}`]
        : []),
      ...(chat.promptsOnly ? [] : openIn(last)),
    ],
  };
}

function onlyHandsIn(steps: ToolStep[]): boolean {
  const commands = steps.flatMap(({ kind, detail }) => (kind === 'command' ? leadingCommands(detail) : []));
  return (
    steps.every(({ kind }) => kind !== 'edit') &&
    commands.some((command) => HANDS_IN.test(command)) &&
    commands.every((command) => HANDS_IN.test(command) || PREPARES.test(command) || onlyLooks(command))
  );
}

function opening(markdown: string, length: number): string {
  return clip(shownLine(markdown.slice(0, 4 * length), 'assistant'), length);
}

/** What the end of a chat shows to be unfinished. */
function openIn({ role, text }: Said): string[] {
  if (role === 'user') return [`No answer to: ${opening(text, CHARACTERS.line)}`];
  if (role === 'tools') return ['It stopped in the middle of its work.'];
  const listed =
    OPEN_HEADING.exec(text)?.[1]
      ?.split('\n')
      .filter((line) => line.trim()) ?? [];
  const ending = text.trimEnd().split('\n').at(-1) ?? '';
  const items = [...listed.slice(0, MOST_OPEN_ITEMS), ...(/[?？][*_]*$/.test(ending) ? [ending] : [])];
  return [...new Set(items)].map((item) => opening(item.trim(), CHARACTERS.line));
}
