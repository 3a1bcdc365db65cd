import { chatKey } from '../../archive/chats/rows.ts';
import { storeArrivals } from '../../archive/chats/store.ts';
import { recordSources } from '../../archive/erasure/erase.ts';
import { isExcluded, projectForFolder } from '../../archive/projects/placement.ts';
import { ensureProject } from '../../archive/projects/projects.ts';
import { storedMessage } from '../../archive/replica/messages.ts';
import { editField } from '../../archive/schema/revisions.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { nextPosition } from '../../text/messages/arrival.ts';
import type { ChatFacts, RawMessage } from '../../text/messages/arrival.ts';
import type { ArchivedChat } from './archive-file.ts';

/** Adds what the workspace lacks. An archive does not say how old it is, so what is here is never changed. */
export function mergeArchive(db: WriteDb, chats: readonly ArchivedChat[]): void {
  const cleaner = currentCleaner(db);
  for (const chat of chats) {
    if (isExcluded(db, chat.folder) || isErased(db, 'chat', chat.id)) continue;
    const key = chatKey(db, chat.id);
    const messages = missingMessages(db, key, chat).map((message) => cleaner.message(message));
    if (messages.every(({ id }) => isErased(db, 'message', id))) continue;
    const identity = { id: chat.id, source: chat.source, sessionId: chat.sessionId ?? null };
    const facts = key === undefined ? { ...identity, ...factsOf(db, cleaner, chat) } : identity;
    storeArrivals(db, [{ chat: facts, messages }]);
    if (key === undefined) finishNewChat(db, chat);
    for (const { id, sources } of chat.messages) if (sources) recordSources(db, id, sources);
  }
}

function factsOf(db: WriteDb, cleaner: Cleaner, chat: ArchivedChat): Partial<ChatFacts> {
  const clean = (text?: string | null) => (text ? cleaner.text(text) : undefined);
  const project = chat.project && cleaner.title(chat.project);
  return {
    agentTitle: chat.title ? cleaner.title(chat.title) : undefined,
    folder: clean(chat.folder),
    branch: clean(chat.branch),
    model: clean(chat.model),
    parentId: chat.parentId ?? undefined,
    unattended: chat.unattended,
    promptsOnly: chat.promptsOnly,
    projectId: project ? ensureProject(db, project) : projectForFolder(db, chat.folder),
  };
}

function finishNewChat(db: WriteDb, chat: ArchivedChat): void {
  // A title that only repeats the first prompt must go on following it, also when that is erased.
  db.run('UPDATE chats SET agent_title = NULL WHERE id = ? AND agent_title = prompt_title', chat.id);
  for (const mark of ['pinned', 'archived'] as const)
    if (chat[mark]) editField(db, 'chats', chat.id, mark, 1);
}

/** Places each message that the chat lacks between the neighbours that it has. */
function missingMessages(db: WriteDb, chat: number | undefined, { messages }: ArchivedChat): RawMessage[] {
  const stored = messages.map(({ id }) => storedMessage(db, chat ?? 0, id));
  const ceilings: number[] = [];
  for (let index = stored.length - 1, ceiling = Infinity; index >= 0; index--)
    ceilings[index] = ceiling = stored[index]?.place?.position ?? ceiling;

  let position = 0;
  return messages.flatMap((message, index) => {
    const { content, place } = stored[index] ?? {};
    // Equal positions keep the order of storing, so there is always room after the previous message.
    const next = Math.min(nextPosition(position, message.at), (ceilings[index] ?? Infinity) - 1);
    position = place?.position ?? Math.max(position, next);
    return place ? [] : { ...message, ...content, position };
  });
}
