import { AMONG, idList } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import { hasMoreRemoved, hasOnlyGrown, isSameWording, stepCount } from '../../text/messages/content.ts';
import { erasedAmong } from '../arrivals/admit.ts';
import { cutLateInheritance } from '../arrivals/heirs.ts';
import { cleanTitle, withoutLearntSecrets } from '../arrivals/repeated-secrets.ts';
import type { Batch } from '../chats/batch.ts';
import { admitNewChat } from '../chats/facts.ts';
import { addMessage, placeMessage, reviseMessage, spotOf, storedMessage } from '../chats/messages.ts';
import type { Content, Spot, StoredMessage } from '../chats/messages.ts';
import { dropMisread, withoutMisread } from '../chats/misread.ts';
import { chatKey, storedChat } from '../chats/rows.ts';
import type { StoredChat } from '../chats/rows.ts';
import { withoutSecretsOfChat } from '../chats/secrets.ts';
import { coveredByTranscript, dropCoveredPrompts, isOutgrown } from '../chats/stand-ins.ts';
import { noteSuspects } from '../chats/suspects.ts';
import { addVisitedFolder } from '../chats/visits.ts';
import { withCleanLabels } from '../erasure/clean-again.ts';
import { amend, compare, mergeStamped } from '../schema/stamped.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { isErased, isThinned, markThinned } from '../tombstones/tombstones.ts';
import { withRunsRejoined } from './cut-runs.ts';
import type { ChatRecord, MessageRecord } from './records.ts';

/** `cautious` is applied to what arrives. What `full` would remove besides is only suspected. */
export type Cleaners = Record<'cautious' | 'full', Cleaner>;

/** Says whether the record held text that has since been erased, cleaned or replaced, or a message that has moved. */
export function mergeChat(batch: Batch, cleaners: Cleaners, record: ChatRecord): boolean {
  const { db } = batch;
  if (isErased(db, 'chat', record.id)) return true;
  const known = storedChat(db, record.id);
  const kept = admissible(batch, record, known);
  // Only a chat that has messages exists, and only messages show that a transcript has been found.
  const isFound = known?.promptsOnly === 1 && record.fields.prompts_only === 0;
  if (kept.length === 0 && (!known || isFound)) return true;

  const hasOldLabels = mergeRow(batch, cleaners.cautious, record);
  const key = known?.key ?? admitNewChat(batch, record.id, chatKey(db, record.id) as number);
  const withoutSecrets = known && withoutSecretsOfChat(db, key);
  const hadSecretTitle = withoutSecrets !== undefined && cleanTitle(db, key, withoutSecrets);
  // On a new computer none is here, which one query shows.
  const here = new Set(db.column<string>(`SELECT id FROM messages WHERE id ${AMONG}`, idList(kept)));
  const { messages, repeated } =
    here.size > 0 ? withRunsRejoined(db, kept) : { messages: kept, repeated: [] };
  const outdated = messages.filter((message) => {
    const stored = here.has(message.id) ? storedMessage(db, message.id) : undefined;
    here.add(message.id);
    return mergeMessage(batch, cleaners, key, message, stored);
  });
  dropMisread(db, repeated);
  batch.rejoinedLines += repeated.length;
  const covered = known ? dropCoveredPrompts(batch, key, record.sessionId) : [];
  const hasCovered = kept.some(({ id }) => covered.includes(id));
  const wasCut = cutLateInheritance(batch, { key, id: record.id });
  return (
    kept.length < record.messages.length ||
    hasOldLabels ||
    hadSecretTitle ||
    outdated.length > 0 ||
    hasCovered ||
    wasCut
  );
}

/** The messages that are neither erased or misread, nor stand-ins for what has since been found. */
function admissible(
  { db }: Batch,
  { id, sessionId, fields, messages }: ChatRecord,
  known?: StoredChat,
): MessageRecord[] {
  const erased = erasedAmong(db, { id, parentId: fields.parent_id ?? undefined }, messages);
  if (erased.size > 0) markThinned(db, id);
  // A thinned transcript may end early because its last turns were erased.
  const hasOriginals =
    (fields.prompts_only === 1 && known?.promptsOnly === 0 && isThinned(db, id)) || isOutgrown(db, id);
  const isCovered = known ? coveredByTranscript(db, known.key, sessionId) : () => false;
  return withoutMisread(db, messages).filter(
    (message) =>
      !erased.has(message.id) && !isCovered(message) && !(hasOriginals && message.id.startsWith(STAND_IN)),
  );
}

function mergeRow({ db }: Batch, cleaner: Cleaner, record: ChatRecord): boolean {
  const clean = withCleanLabels(cleaner, 'chats', record);
  const row = isErased(db, 'title', record.id) ? amend(clean, 'agent_title', null) : clean;
  const fields = mergeStamped(db, 'chats', row, { source: record.source, session_id: record.sessionId });
  const titles = ['agent_title', 'chosen_title'] as const;
  return clean !== record || titles.some((field) => ![null, fields[field]].includes(record.fields[field]));
}

function mergeMessage(
  batch: Batch,
  { cautious, full }: Cleaners,
  chat: number,
  arrived: MessageRecord,
  stored: StoredMessage | undefined,
): boolean {
  const { db } = batch;
  const sent = { ...arrived, version: arrived.version ?? 0 };
  const isKnown = stored !== undefined && isSameWording(stored, arrived);
  // Nearly all text is clean by every rule, which one pass shows.
  const isClean = isKnown || isSameWording(full.message(arrived), arrived);
  const cleaned = isClean ? sent : cautious.message(arrived);
  const offered = isSameWording(cleaned, arrived) ? sent : { ...cleaned, version: sent.version + 1 };

  const content = stored ? withoutLearntSecrets(db, stored, laterContent(stored, offered)) : offered;
  let key = stored?.key ?? (addMessage(batch, content) as number);
  if (stored && content !== stored) {
    key = reviseMessage(batch, stored, content);
    // The secret that another computer removed is still on this one's disk and in its backups.
    if (hasMoreRemoved(stored, content)) recordErasure(db);
    else if (sent.version === 0) readSessionAgain(db, chat);
  }
  if (content !== stored && !isKnown && (!isClean || stored))
    noteSuspects(db, full, { secrets: [], version: 0, ...content, key });

  const held = stored && spotOf(db, chat, key);
  const spot = laterSpot({ placeVersion: 0, ...arrived }, held);
  if (spot !== held) placeMessage(batch, chat, key, spot);
  const { folders = [] } = arrived;
  for (const folder of folders) addVisitedFolder(batch, key, cautious.name(folder));
  return (
    (!isSameWording(content, arrived) && !hasOnlyGrown(arrived, content)) ||
    folders.some((folder) => cautious.name(folder) !== folder) ||
    spot.position !== arrived.position
  );
}

/**
 * For a message that another version of Afterword read otherwise, where no rank tells which did better. What the next
 * import finds has a later version, and so prevails everywhere.
 */
function readSessionAgain(db: WriteDb, chat: number): void {
  db.run(
    `UPDATE sources SET due_at = 1, cursor = NULL
    WHERE outcome = 'imported' AND (agent, session_id) = (SELECT source, session_id FROM chats WHERE key = ?)`,
    chat,
  );
}

/** Every device picks the same one: the tool line that has grown furthest, then the latest, then the cleanest. */
function laterContent(a: Content, b: Content): Content {
  const rank = (it: Content) => [
    stepCount(it),
    it.version ?? 0,
    Number(hasOnlyGrown(it === a ? b : a, it)),
    it.secrets?.length ?? 0,
    // Version 0.1 knew no outcomes, and took an edit that failed for one that was made.
    it.steps?.filter(({ outcome }) => outcome).length ?? 0,
    it.steps ? JSON.stringify([it.text, it.steps]) : it.text,
    -it.at,
    it.role,
  ];
  return compare(rank(a), rank(b)) >= 0 ? a : b;
}

function laterSpot(arrived: Spot, held: Spot | undefined): Spot {
  const rank = (it: Spot) => [it.placeVersion ?? 0, it.undone ? 1 : 0, it.position];
  return held && compare(rank(held), rank(arrived)) >= 0 ? held : arrived;
}
