import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { STAND_IN } from '../../text/messages/arrival.ts';
import type { Arrival, CleanMessage } from '../../text/messages/arrival.ts';
import { storedChat } from '../chats/rows.ts';
import type { StoredChat } from '../chats/rows.ts';
import { dropStandIns, refreshChat, storeArrivals } from '../chats/store.ts';
import { recordSources } from '../erasure/erase.ts';
import { nextRevision } from '../schema/revisions.ts';
import { isErased } from '../tombstones/tombstones.ts';
import { hasOnlyGrown, laterContent, laterPlace, storedMessage, wording } from './messages.ts';
import type { Content, Place } from './messages.ts';
import type { ChatRecord, MessageRecord } from './records.ts';
import { amend, insertStamped, mergeStamped } from './stamped.ts';
import type { Stamped } from './stamped.ts';
import { isOutgrown } from './stand-ins.ts';

const TITLES = ['agent_title', 'chosen_title'] as const;

/** Merges chat records, and hands their messages to `storeArrivals` in as few batches as it can. */
export class ChatMerge {
  /** Some record held text that has since been erased, cleaned or replaced, or a message that has moved. */
  outdated = false;

  readonly #db: WriteDb;
  readonly #cleaner: Cleaner;
  #arrivals: Arrival[] = [];
  readonly #waiting = new Set<string>();
  #settle: (() => void)[] = [];
  readonly #answers = new Map<string, string[]>();

  constructor(db: WriteDb, cleaner: Cleaner) {
    this.#db = db;
    this.#cleaner = cleaner;
  }

  add(record: ChatRecord): void {
    const db = this.#db;
    const known = storedChat(db, record.id);
    const kept = admissible(db, record, known);
    this.outdated ||= kept.length < record.messages.length;
    // Only a chat that has messages exists, and only messages show that a transcript has been found.
    const isFound = known?.promptsOnly === 1 && record.fields.prompts_only === 0;
    if (kept.length === 0 && (!known || isFound || isErased(db, 'chat', record.id))) return;
    const chat = this.#mergeRow(record, known?.key);
    if (isFound) {
      this.flush();
      dropStandIns(db, chat);
    }
    // A message is compared with what is stored, so an earlier copy of it has to be stored first.
    if (kept.some(({ id }) => this.#waiting.has(id))) this.flush();
    const messages = kept.flatMap((message) => this.#mergeMessage(chat, message) ?? []);
    for (const { id, sources } of kept) if (sources) this.#answers.set(id, sources);
    const { id, source, sessionId } = record;
    if (messages.length > 0) this.#arrivals.push({ chat: { id, source, sessionId }, messages });
  }

  /** Stores the rest, and erases the answers that drew on something erased here. */
  finish(): void {
    this.flush();
    for (const [id, sources] of this.#answers) {
      recordSources(this.#db, id, sources);
      this.outdated ||= isErased(this.#db, 'message', id);
    }
  }

  flush(): void {
    if (this.#arrivals.length > 0) storeArrivals(this.#db, this.#arrivals);
    for (const settle of this.#settle) settle();
    this.#arrivals = [];
    this.#settle = [];
    this.#waiting.clear();
  }

  #mergeRow(record: ChatRecord, known: number | undefined): number {
    const db = this.#db;
    let row: Stamped = record;
    for (const field of TITLES) {
      const title = record.fields[field];
      const erased = field === 'agent_title' && isErased(db, 'title', record.id);
      if (title !== null) row = amend(row, field, erased ? null : this.#cleaner.title(title));
    }
    let { fields } = row;
    if (known === undefined) {
      const identity = { source: record.source, session_id: record.sessionId };
      insertStamped(db, 'chats', { ...row, fields: { ...fields, ...identity } });
    } else {
      fields = mergeStamped(db, 'chats', row);
    }
    this.outdated ||= TITLES.some((field) => ![null, fields[field]].includes(record.fields[field]));
    return known ?? (storedChat(db, record.id) as StoredChat).key;
  }

  /** What to store, if anything. */
  #mergeMessage(chat: number, arrived: MessageRecord): CleanMessage | undefined {
    const stored = storedMessage(this.#db, chat, arrived.id);
    const isKnown = stored && wording(stored.content) === wording(arrived);
    const cleaned = isKnown ? undefined : this.#cleaner.message(arrived);
    const offered: Content =
      cleaned && wording(cleaned) !== wording(arrived)
        ? { ...cleaned, version: (arrived.version ?? 0) + 1 }
        : arrived;
    const content = stored ? laterContent(stored.content, offered) : offered;
    const place = stored?.place ? laterPlace(stored.place, arrived) : arrived;

    const isReworded = content !== arrived && wording(content) !== wording(arrived);
    this.outdated ||= (isReworded && !hasOnlyGrown(arrived, content)) || place.position !== arrived.position;
    if (content === stored?.content && place === stored.place) return undefined;

    this.#waiting.add(arrived.id);
    if (stored || content.version || place.placeVersion) {
      this.#settle.push(() => settle(this.#db, chat, content, place));
    }
    const { position, undone } = place;
    const clean = cleaned && content === offered ? cleaned : this.#cleaner.message({ ...content, position });
    return { ...clean, position, undone };
  }
}

/** The messages that are neither erased, nor stand-ins for what has since been found. */
function admissible(db: WriteDb, { id, fields, messages }: ChatRecord, known?: StoredChat): MessageRecord[] {
  if (isErased(db, 'chat', id)) return [];
  const hasOriginals = (fields.prompts_only === 1 && known?.promptsOnly === 0) || isOutgrown(db, id);
  return messages.filter(
    ({ id }) => !isErased(db, 'message', id) && !(hasOriginals && id.startsWith(STAND_IN)),
  );
}

/** Sets what `storeArrivals` leaves alone, and replaces the versions that triggers gave as if to changes made here. */
function settle(db: WriteDb, chat: number, content: Content, { placeVersion = 0 }: Place): void {
  const { id, at, version = 0 } = content;
  const message = db.value<number>('SELECT key FROM messages WHERE id = ?', id);
  const secrets = content.secrets?.length ? JSON.stringify(content.secrets) : null;
  const { changes } = db.run(
    'UPDATE messages SET (at, secrets) = (:at, :secrets) WHERE key = :message AND (at, secrets) IS NOT (:at, :secrets)',
    { at, secrets, message },
  );
  if (changes > 0) {
    for (const holder of db.column<number>('SELECT chat FROM entries WHERE message = ?', message)) {
      refreshChat(db, holder, nextRevision(db));
    }
  }
  if (version > 0) db.run('INSERT OR REPLACE INTO message_versions VALUES (?, ?)', message, version);
  else db.run('DELETE FROM message_versions WHERE message = ?', message);
  if (placeVersion > 0)
    db.run('INSERT OR REPLACE INTO entry_versions VALUES (?, ?, ?)', chat, message, placeVersion);
  else db.run('DELETE FROM entry_versions WHERE chat = ? AND message = ?', chat, message);
}
