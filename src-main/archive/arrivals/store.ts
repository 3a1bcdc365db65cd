import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import type { Arrival, CleanMessage } from '../../text/messages/arrival.ts';
import { hasOnlyGrown, isSameWording, mapTexts, stepCount } from '../../text/messages/content.ts';
import { withWorkOf } from '../../text/messages/kept-work.ts';
import { inBatch } from '../chats/batch.ts';
import type { Batch } from '../chats/batch.ts';
import { createChat, updateFacts } from '../chats/facts.ts';
import { addMessage, placeMessage, reviseMessage, storedMessage } from '../chats/messages.ts';
import type { StoredMessage } from '../chats/messages.ts';
import { withoutMisread } from '../chats/misread.ts';
import { storedChat } from '../chats/rows.ts';
import { inheritChatSecrets, withoutSecretsAround, withoutSecretsOfChat } from '../chats/secrets.ts';
import { dropCoveredPrompts } from '../chats/stand-ins.ts';
import { fullyCleaned, noteSuspects } from '../chats/suspects.ts';
import { addVisit } from '../chats/visits.ts';
import { keepForVisits, keepPrivate } from '../projects/keeping.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { admit } from './admit.ts';
import { settleCopies } from './copies.ts';
import { learnSecrets } from './repeated-secrets.ts';

/**
 * The way in for chats from an agent, an export or the assistant. Storing the same arrival again changes nothing, and
 * what was erased stays out. Gives the ids of the chats whose sessions should be offered again from their start.
 */
export function storeArrivals(db: WriteDb, arrivals: readonly Arrival[]): string[] {
  const cleaner = currentCleaner(db);
  const unlearnt = Map.groupBy(arrivals, ({ chat }) => chat.id);
  const owed = inBatch(db, (batch) =>
    arrivals.flatMap((arrival) => {
      const admitted = admit(db, { ...arrival, messages: withoutMisread(db, arrival.messages) });
      if (admitted) storeArrival(batch, cleaner, admitted, unlearnt);
      return admitted?.isOwedMore ? arrival.chat.id : [];
    }),
  );
  for (const { chat } of arrivals) keepForVisits(db, chat);
  const ids = arrivals.map(({ chat }) => chat.id);
  settleCopies(db, ids);
  keepPrivate(db, 'chats', ids);
  return owed;
}

/** `unlearnt` has each chat's arrivals until their secrets have been learnt, which is done for all of them at once. */
function storeArrival(
  batch: Batch,
  cleaner: Cleaner,
  { chat: given, messages }: Arrival,
  unlearnt: Map<string, Arrival[]>,
): void {
  const { db } = batch;
  const stored = storedChat(db, given.id);
  // Prompts rescued from a log give way to the transcript, whichever arrives first.
  if (stored ? given.promptsOnly && !stored.promptsOnly : messages.length === 0) return;

  const { folder, branch, model } = given;
  const chat = {
    ...given,
    folder: folder && cleaner.name(folder),
    branch: branch && cleaner.name(branch),
    model: model && cleaner.name(model),
  };
  const key = stored?.key ?? createChat(batch, chat);
  const arriving = (unlearnt.get(chat.id) ?? []).flatMap((arrival) => arrival.messages);
  unlearnt.delete(chat.id);
  learnSecrets(batch, cleaner, key, arriving);
  if (!stored && messages[0]) inheritChatSecrets(db, key, messages[0].id, chat.parentId);
  const withoutSecrets = withoutSecretsOfChat(db, key);
  const agentTitle = chat.agentTitle && (withoutSecrets?.(chat.agentTitle) ?? chat.agentTitle);
  if (stored || withoutSecrets) updateFacts(batch, { ...chat, agentTitle });

  for (const raw of messages) {
    const message = withoutSecrets ? { ...raw, ...mapTexts(raw, withoutSecrets) } : raw;
    placeMessage(batch, key, addMessage(batch, message) ?? updateMessage(batch, cleaner, message), message);
  }
  for (const visit of given.visits ?? [])
    if (visit.folder !== folder) addVisit(batch, key, { ...visit, folder: cleaner.name(visit.folder) });
  if (stored && !chat.promptsOnly) dropCoveredPrompts(batch, key, chat.sessionId);
}

/** A run of tool work grows while its turn is open, and a better reader words a message anew. Gives its key. */
function updateMessage(batch: Batch, cleaner: Cleaner, read: CleanMessage): number {
  const { db } = batch;
  const stored = storedMessage(db, read.id) as StoredMessage;
  if (read.isPartial) return stored.key;
  const arrived = withWorkOf(stored, read);
  const isKnown = (message: CleanMessage) => message.role === stored.role && isSameWording(message, stored);
  // A fork, or an older copy of a file, can end in the middle of a run that is here in full.
  if (isKnown(arrived) || stepCount(arrived) < stepCount(stored) || hasOnlyGrown(arrived, stored))
    return stored.key;
  const message = { ...arrived, ...mapTexts(arrived, withoutSecretsAround(db, stored.key) ?? String) };
  // Where it differs only by newer rules of redaction, the user is asked.
  const isNews = message.role !== stored.role || !isSameWording(message, fullyCleaned(db, cleaner, stored));
  if (isKnown(message) || !isNews) return stored.key;
  const key = reviseMessage(batch, stored, { ...message, at: stored.at });
  noteSuspects(db, cleaner, { ...stored, ...message, key });
  return key;
}
