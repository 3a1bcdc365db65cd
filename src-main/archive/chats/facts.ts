import { deviceId } from '../../platform/database/settings.ts';
import type { ChatFacts } from '../../text/messages/arrival.ts';
import { nextRevision } from '../schema/revisions.ts';
import { learnField } from '../schema/stamped.ts';
import { isThinned } from '../tombstones/tombstones.ts';
import type { Batch } from './batch.ts';

const flag = (value?: boolean) => (value === undefined ? undefined : Number(value));

/** The columns that a source fills, without those of which it says nothing. */
function columnsOf(chat: ChatFacts): Record<string, string | number> {
  const columns = {
    agent_title: chat.agentTitle || undefined,
    folder: chat.folder,
    branch: chat.branch,
    model: chat.model,
    parent_id: chat.parentId,
    unattended: flag(chat.unattended),
  };
  return Object.fromEntries(
    Object.entries(columns).flatMap(([name, value]) => (value == null ? [] : [[name, value]])),
  );
}

/** Gives its key. It lasts only if the batch puts a message in it. */
export function createChat(batch: Batch, chat: ChatFacts): number {
  const { db, revision } = batch;
  const { lastInsertRowid } = db.insert('chats', {
    id: chat.id,
    source: chat.source,
    session_id: chat.sessionId,
    device_id: chat.deviceId ?? deviceId.read(db),
    project_id: chat.projectId ?? null,
    prompts_only: flag(chat.promptsOnly) ?? 0,
    title_origin: (chat.agentTitle && chat.titleOrigin) || null,
    in_folder_since: chat.inFolderSince ?? null,
    ...columnsOf(chat),
    revision,
  });
  return admitNewChat(batch, chat.id, Number(lastInsertRowid));
}

/** A chat that was emptied and now returns has lost all that it held. */
export function admitNewChat({ db, touch }: Batch, id: string, key: number): number {
  touch([key], isThinned(db, id) ? 'retracted' : 'changed');
  return key;
}

export function updateFacts({ db }: Batch, chat: ChatFacts): void {
  const stored = db.get<Record<string, unknown>>('SELECT * FROM chats WHERE id = ?', chat.id) ?? {};
  for (const [field, value] of Object.entries(columnsOf(chat)))
    if (stored[field] !== value) learnField(db, 'chats', chat.id, field, value);
  if (chat.agentTitle && stored.title_origin !== (chat.titleOrigin ?? null))
    db.run('UPDATE chats SET title_origin = ? WHERE id = ?', chat.titleOrigin ?? null, chat.id);
  if (chat.inFolderSince !== undefined && stored.in_folder_since !== chat.inFolderSince)
    db.run('UPDATE chats SET in_folder_since = ? WHERE id = ?', chat.inFolderSince, chat.id);
  // It needs no stamp, as the lower value wins and it only ever falls.
  if (stored.prompts_only === 1 && chat.promptsOnly === false)
    db.run('UPDATE chats SET prompts_only = 0, revision = ? WHERE id = ?', nextRevision(db), chat.id);
}
