// What redaction finds in one message may stand bare in others, which were stored before it came.
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { hasOnlyGrown, mapTexts, stepCount, textsOf } from '../../text/messages/content.ts';
import type { Batch } from '../chats/batch.ts';
import { messagesOfChat, reviseMessage, storedMessage } from '../chats/messages.ts';
import type { Content, StoredMessage } from '../chats/messages.ts';
import { CHATS_HOLDING } from '../chats/rows.ts';
import { noteChatSecrets, rulesFor, withoutSecretsAround } from '../chats/secrets.ts';
import type { Remover } from '../chats/secrets.ts';
import { noteSuspects } from '../chats/suspects.ts';
import { editField } from '../schema/stamped.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { isErased } from '../tombstones/tombstones.ts';

/** Takes what was removed from a chat's arriving messages out of its stored ones. A new value costs a pass over those. */
export function learnSecrets(batch: Batch, cleaner: Cleaner, chat: number, arriving: CleanMessage[]): void {
  const { db } = batch;
  const { fresh, readAgain } = Object.groupBy(
    arriving.filter(({ removedValues, removedRules }) => removedValues ?? removedRules),
    (message) => (wasReadBefore(db, message) ? 'readAgain' : 'fresh'),
  );
  if (fresh) removeFromAllThatShare(batch, chat, rulesFor(db, fresh), arriving);

  // Only newer rules find something new in an old message. They may be wrong, so the user is asked.
  const withoutSuspected = readAgain && noteChatSecrets(db, chat, rulesFor(db, readAgain));
  if (!withoutSuspected) return;
  for (const stored of changedBy(withoutSuspected, messagesOfChat(db, chat)))
    noteSuspects(db, cleaner, stored);
  cleanTitle(db, chat, withoutSuspected);
}

/** A backup or another computer can have a message as it was before its chat gave a value away. */
export function withoutLearntSecrets(db: ReadDb, stored: StoredMessage, replacing: Content): Content {
  const remove = replacing === stored ? undefined : withoutSecretsAround(db, stored.key);
  if (!remove) return replacing;
  // One that is still here is only suspected, or was kept by the user.
  if (holdsValue(stored, remove) || !holdsValue(replacing, remove)) return replacing;
  const cleaned = { ...replacing, ...mapTexts(replacing, remove) };
  return { ...(hasOnlyGrown(cleaned, stored) ? stored : cleaned), version: (replacing.version ?? 0) + 1 };
}

function wasReadBefore(db: ReadDb, message: CleanMessage): boolean {
  const stored = storedMessage(db, message.id);
  return stored ? stepCount(stored) >= stepCount(message) : isErased(db, 'message', message.id);
}

/** A fork shares messages with its parent. Each chat that held a value in one of those learns it too. */
function removeFromAllThatShare(
  batch: Batch,
  first: number,
  rules: string[],
  arriving: CleanMessage[],
): void {
  const { db } = batch;
  const chats = new Set([first]);
  for (const chat of chats) {
    const withoutSecrets = noteChatSecrets(db, chat, rules);
    if (!withoutSecrets) continue;
    const messages = messagesOfChat(db, chat, chat === first ? arriving : []);
    for (const stored of changedBy(withoutSecrets, messages)) {
      reviseMessage(batch, stored, { ...stored, ...mapTexts(stored, withoutSecrets), version: undefined });
      recordErasure(db);
      for (const holder of db.column<number>(CHATS_HOLDING, stored.id)) chats.add(holder);
    }
    cleanTitle(db, chat, withoutSecrets);
  }
}

function changedBy(remove: Remover, messages: IteratorObject<StoredMessage>): StoredMessage[] {
  return messages.filter((message) => holdsValue(message, remove)).toArray();
}

function holdsValue(message: Content, remove: Remover): boolean {
  return textsOf(message).some((text) => remove(text) !== text);
}

/** Says whether it held a value. */
export function cleanTitle(db: WriteDb, key: number, remove: Remover): boolean {
  const chat = db.get<{ id: string; title: string }>(
    'SELECT id, agent_title AS title FROM chats WHERE key = ? AND agent_title NOT NULL',
    key,
  );
  if (!chat || remove(chat.title) === chat.title) return false;
  editField(db, 'chats', chat.id, 'agent_title', remove(chat.title));
  recordErasure(db);
  return true;
}
