import { hash, randomUUID } from 'node:crypto';
import type { Contents, HandoffRequest } from '#shared/api/handoff.ts';
import { AfterwordError } from '#shared/errors.ts';
import { checkLeftOut } from '#shared/handoff.ts';
import { sourceName } from '#shared/model.ts';
import type { ChatSummary } from '#shared/model.ts';
import { count } from '#shared/text.ts';
import { copyMark } from '../../agents/copy-mark.ts';
import { agents } from '../../agents/registry.ts';
import { chatKey, findChat, hasMessage } from '../../archive/chats/rows.ts';
import { cleanerForChat } from '../../archive/chats/secrets.ts';
import { isExcluded } from '../../archive/projects/placement.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { STAND_IN, timeOfPosition } from '../../text/messages/arrival.ts';
import { PASTED } from '../../text/messages/pasted-ids.ts';
import { asShown } from '../chats/folding.ts';
import { fileHistory } from './file-history.ts';
import type { FileHistory, LeftOut } from './file-history.ts';
import { firstPrompt } from './first-prompt.ts';
import type { History } from './history.ts';
import { select, SUMMARY } from './selection.ts';
import type { Selection } from './selection.ts';
import { saveSession } from './session-files.ts';
import { originalOf } from './source.ts';
import { entriesOf, storedHistory } from './stored-history.ts';
import type { Entry } from './stored-history.ts';

export async function previewContents(db: ReadDb, request: HandoffRequest): Promise<Contents> {
  const { storedOnly, selection } = await prepare(db, request);
  const { tokens, leftOut, rows } = selection;
  return { storedOnly, tokens, leftOut, rows, digest: digestOf(selection) };
}

function digestOf({ rows }: Selection): string {
  return hash('sha256', JSON.stringify(rows));
}

/** Adds one session to an agent's root or, where none can be written, gives a first prompt. */
export async function handOver(db: ReadDb, request: HandoffRequest, folder: string, root: string) {
  const { chat, storedOnly, selection, mark, cleaner } = await prepare(db, request);
  const { summary, parts, tokens, leftOut } = selection;
  if (request.previewed && request.previewed !== digestOf(selection))
    throw new AfterwordError(
      'conflict',
      'The chat has changed since you opened this. Look through it again.',
    );
  checkLeftOut(request.without, [{ id: SUMMARY }, ...selection.rows]);
  if (parts.length === 0 && !summary)
    throw new AfterwordError('invalid-input', 'No message is left to continue from.');

  // A title may have been made from an unticked message.
  const prompt = selection.rows.find(({ role, state }) => role === 'user' && state !== 'unticked');
  const title = cleaner.title(request.without.length > 0 ? (prompt?.text ?? 'Continued chat') : chat.title);
  const id = randomUUID();
  const note = noteFor(chat, selection);
  const session = { id, folder, title, now: new Date(), mark, summary, note, history: parts };
  const contents = { storedOnly, tokens, leftOut };
  const { compose } = agents[request.agent].continuing;
  if (!compose) return { sessionId: id, file: null, firstPrompt: firstPrompt(session), contents };
  const file = await saveSession(root, await compose(session, root));
  return { sessionId: id, file, contents };
}

async function prepare(db: ReadDb, request: HandoffRequest) {
  const { key } = findChat(db, request.chat);
  const chat = asShown(db, key);
  const original = originalOf(db, chat);
  const read = typeof original === 'string' ? undefined : await fileHistory(original, leftOutBy(db));
  const inFile = read?.parts.length ? read : undefined;

  const entries = entriesOf(db, key);
  const history = inFile ? completed(db, inFile, entries) : storedHistory(db, entries);
  const live = entries.filter(({ undone }) => !undone);
  const until = timeOfPosition(Math.max(live.at(-1)?.position ?? 0, history.parts.at(-1)?.position ?? 0));
  const cleaner = cleanerForChat(db, chatKey(db, chat.id) ?? 0);
  return {
    chat,
    cleaner,
    storedOnly: inFile ? null : typeof original === 'string' ? original : ('no-file' as const),
    mark: copyMark({ chatId: chat.id, until, messages: live.length }),
    selection: select(history, request, cleaner),
  };
}

function leftOutBy(db: ReadDb): LeftOut {
  return {
    isExcluded: (folder, at) => isExcluded(db, folder, at),
    // The paste may hold what has since been erased from its original.
    hasGone: (id) => id.startsWith(PASTED) && !hasMessage(db, id),
  };
}

/** A file lacks the start of a fork whose parent is gone, and the turns that another computer has added. */
function completed(db: ReadDb, file: FileHistory, entries: Entry[]): History {
  const first = entries.findIndex(({ id }) => file.ids.has(id));
  const last = entries.findLastIndex(({ id }) => file.ids.has(id));
  const isCopy = [...file.ids].some((id) => id.startsWith(STAND_IN));
  if (first === -1) return file;
  const before = storedHistory(db, isCopy || file.summary ? [] : entries.slice(0, first));
  const after = storedHistory(db, entries.slice(last + 1));
  return {
    ...file,
    parts: [...before.parts, ...file.parts, ...after.parts],
    passedOver: before.passedOver + file.passedOver + after.passedOver,
  };
}

function noteFor({ source }: ChatSummary, { leftOut, earlierPrompts }: Selection): string {
  return [
    `[This conversation was carried over from ${source === 'assistant' ? 'another app' : sourceName(source)}.`,
    'Its tool calls have already been made, perhaps with tools that you do not have: use your own from now on.',
    ...(earlierPrompts > 0
      ? [
          `It opens with ${count(earlierPrompts, 'prompt')} from before the summary, without the replies. The summary says what was done about them.`,
        ]
      : []),
    ...(leftOut.overBudget > 0 ? [`${count(leftOut.overBudget, 'older message')} did not fit.`] : []),
    'Secrets were removed and long output was shortened, so read a file again before you change it.]',
  ].join(' ');
}
