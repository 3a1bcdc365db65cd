import { meansNoProject } from '#shared/project-names.ts';
import { storeArrivals } from '../../archive/arrivals/store.ts';
import { inBatch } from '../../archive/chats/batch.ts';
import { dropPromptAsTitle, fillChoice } from '../../archive/chats/edits.ts';
import { spotOf, storedMessage } from '../../archive/chats/messages.ts';
import { chatKey, hasChat, storedChat } from '../../archive/chats/rows.ts';
import { isOutgrown } from '../../archive/chats/stand-ins.ts';
import { addVisitedFolder } from '../../archive/chats/visits.ts';
import { recordSources } from '../../archive/erasure/erase.ts';
import { keepFor, keepPrivate } from '../../archive/projects/keeping.ts';
import { isExcluded, projectForFolder } from '../../archive/projects/placement.ts';
import { LOST_PROJECT } from '../../archive/projects/privacy.ts';
import { ensureProject, markPrivateIfUndecided } from '../../archive/projects/projects.ts';
import { withoutRepeatedParts } from '../../archive/replica/cut-runs.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { nextPosition, STAND_IN } from '../../text/messages/arrival.ts';
import type { ChatFacts } from '../../text/messages/arrival.ts';
import { asKept } from '../../text/messages/kept-work.ts';
import { goesWith } from '../../text/messages/titles.ts';
import type { ArchivedChat } from './archive-file.ts';

/** Adds what the workspace lacks. An archive does not say how old it is, so what is here is never changed. */
export function mergeArchive(db: WriteDb, chats: readonly ArchivedChat[]): void {
  const cleaner = currentCleaner(db);
  for (const chat of chats) {
    if (isExcluded(db, chat.folder, chat.messages[0]?.at) || isErased(db, 'chat', chat.id)) continue;
    addMessages(db, cleaner, chat);
    // Also for a chat that was here already: on a new computer, its session may have been imported first.
    if (!hasChat(db, chat.id)) continue;
    restoreVisits(db, cleaner, chat);
    restorePrivacy(db, cleaner, chat);
    restoreTitle(db, cleaner, chat);
  }
}

function addMessages(db: WriteDb, cleaner: Cleaner, chat: ArchivedChat): void {
  const key = chatKey(db, chat.id);
  const hasOriginals =
    (chat.promptsOnly && storedChat(db, chat.id)?.promptsOnly === 0) || isOutgrown(db, chat.id);
  const missing = missingMessages(db, key, withoutRepeatedParts(db, chat.messages))
    .filter(({ id }) => !(hasOriginals && id.startsWith(STAND_IN)))
    .filter(({ folders = [], at }) => !folders.some((folder) => isExcluded(db, folder, at)));
  const messages = missing.map((message) => cleaner.message(asKept(message, chat.source)));
  if (messages.every(({ id }) => isErased(db, 'message', id))) return;
  const identity = { id: chat.id, source: chat.source, sessionId: chat.sessionId ?? null };
  const facts = key === undefined ? { ...identity, ...factsOf(db, cleaner, chat) } : identity;
  storeArrivals(db, [{ chat: facts, messages }]);
  if (key === undefined) finishNewChat(db, chat);
  for (const { id, sources } of chat.messages) if (sources) recordSources(db, id, sources);
}

function restoreVisits(db: WriteDb, cleaner: Cleaner, { id, messages }: ArchivedChat): void {
  const away = messages.filter(({ folders }) => folders);
  if (away.length === 0) return;
  inBatch(db, (batch) => {
    for (const { id: message, folders = [] } of away) {
      const stored = storedMessage(db, message);
      if (stored) for (const folder of folders) addVisitedFolder(batch, stored.key, cleaner.name(folder));
    }
  });
  keepPrivate(db, 'chats', [id]);
}

function restorePrivacy(db: WriteDb, cleaner: Cleaner, { id, privateProjects = [] }: ArchivedChat): void {
  if (privateProjects.length === 0) return;
  const projects = privateProjects.map((name) => projectFor(db, cleaner, name) ?? LOST_PROJECT);
  for (const project of projects) markPrivateIfUndecided(db, project);
  keepFor(db, 'chats', id, projects);
  keepPrivate(db, 'chats', [id]);
}

function restoreTitle(db: WriteDb, cleaner: Cleaner, { id, title, renamed, messages }: ArchivedChat): void {
  const chosen = renamed && title && cleaner.title(title);
  if (!chosen) return;
  const erased = messages.filter((message) => isErased(db, 'message', message.id));
  if (!goesWith({ text: chosen, origin: 'user' }, erased, false)) fillChoice(db, id, 'chosen_title', chosen);
}

function projectFor(db: WriteDb, cleaner: Cleaner, name: string | null | undefined): string | undefined {
  const clean = cleaner.title(name ?? '');
  // The first release allowed that name.
  return clean ? ensureProject(db, meansNoProject(clean) ? `“${clean}”` : clean) : undefined;
}

function factsOf(db: WriteDb, cleaner: Cleaner, chat: ArchivedChat): Partial<ChatFacts> {
  const clean = (text?: string | null) => (text ? cleaner.text(text) : undefined);
  return {
    agentTitle: chat.title && !chat.renamed ? cleaner.title(chat.title) : undefined,
    folder: clean(chat.folder),
    branch: clean(chat.branch),
    model: clean(chat.model),
    parentId: chat.parentId ?? undefined,
    unattended: chat.unattended,
    promptsOnly: chat.promptsOnly,
    projectId:
      projectFor(db, cleaner, chat.project) ?? projectForFolder(db, chat.folder, null, chat.messages[0]?.at),
  };
}

function finishNewChat(db: WriteDb, chat: ArchivedChat): void {
  dropPromptAsTitle(db, chat.id);
  for (const mark of ['pinned', 'archived'] as const) if (chat[mark]) fillChoice(db, chat.id, mark, 1);
}

/** Places each message that the chat lacks between the neighbours that it has. */
function missingMessages(db: WriteDb, chat: number | undefined, messages: ArchivedChat['messages']) {
  const stored = messages.map(({ id }) => {
    const content = storedMessage(db, id);
    return { content, place: content && spotOf(db, chat ?? 0, content.key) };
  });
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
