import { numbers } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { currentRevision } from '../schema/revisions.ts';
import { keyOf, kindOf } from './row-id.ts';

/** A chat or a note, and the run of slots that its messages take. */
export interface Document {
  kind: 'chat' | 'note';
  key: number;
  firstSlot: number;
  length: number;
  startedAt: number;
  updatedAt: number;
  /** Another chat has held one of its messages. */
  mayShare: boolean;
}

type DocumentRow = Pick<Document, 'key' | 'startedAt' | 'updatedAt'>;

/** Slot 0 is never used, and neither is one between documents, so the neighbours of a slot are of its own chat. */
const NO_SLOT = 0;

/**
 * Where each message stands: every entry of every chat has a slot, in reading order. It holds numbers only, so
 * there is no text in it to erase. A chat that changes gets new slots, and its old ones are left stale.
 */
export class Layout {
  readonly documents = { chat: new Map<number, Document>(), note: new Map<number, Document>() };
  /** Slots in use, by documents that still exist. */
  messageCount = 0;

  readonly #documentAt: Array<Document | undefined> = [undefined];
  /** A message's key times two, plus one if it is undone there. */
  readonly #entryAt = [0];
  /** The same message's slot in another chat. */
  readonly #copyOf = [NO_SLOT];
  #latestSlot = new Int32Array(0);
  #revision = -1;

  get slotCount(): number {
    return this.#entryAt.length;
  }

  get documentCount(): number {
    return this.documents.chat.size + this.documents.note.size;
  }

  get isMostlyStale(): boolean {
    return this.slotCount > 2 * (this.messageCount + this.documentCount) + 50_000;
  }

  /** Undefined for a stale or unused slot. */
  documentAt(slot: number): Document | undefined {
    return this.#documentAt[slot];
  }

  keyAt(slot: number): number {
    return (this.#entryAt[slot] ?? 0) >>> 1;
  }

  isUndone(slot: number): boolean {
    return ((this.#entryAt[slot] ?? 0) & 1) === 1;
  }

  /** Visits each place of an indexed message or note. Forks give a message several. */
  eachSlot(rowId: number, visit: (slot: number, document: Document) => void): void {
    const key = keyOf(rowId);
    let slot = kindOf(rowId) === 'note' ? this.documents.note.get(key)?.firstSlot : this.#latestSlot[key];
    for (; slot; slot = this.#copyOf[slot]) {
      const document = this.#documentAt[slot];
      if (document) visit(slot, document);
    }
  }

  refresh(db: ReadDb): void {
    const revision = currentRevision(db);
    if (revision !== this.#revision) this.#readChanges(db);
    this.#revision = revision;
  }

  #readChanges(db: ReadDb): void {
    const changed = (columns: string) =>
      db.all<DocumentRow>(
        `SELECT key, updated_at AS updatedAt, ${columns} WHERE revision > ?`,
        this.#revision,
      );
    const chats = changed('started_at AS startedAt FROM chats');
    const notes = changed('updated_at AS startedAt FROM notes');
    const entries = 'SELECT message * 2 + undone AS n FROM entries WHERE chat = ? ORDER BY position';
    for (const chat of chats) this.#place('chat', chat, numbers(db, entries, chat.key));
    for (const note of notes) this.#place('note', note, [note.key * 2]);
    this.#dropDeleted(db, 'chat');
    this.#dropDeleted(db, 'note');
  }

  #place(kind: Document['kind'], { key, startedAt, updatedAt }: DocumentRow, entries: number[]): void {
    this.#drop(kind, key);
    const document = {
      kind,
      key,
      startedAt,
      updatedAt,
      firstSlot: this.slotCount,
      length: entries.length,
      mayShare: false,
    };
    this.documents[kind].set(key, document);
    this.messageCount += entries.length;
    for (const entry of entries) {
      const copy = kind === 'chat' ? this.#claimNextSlot(entry >>> 1) : NO_SLOT;
      const fork = this.#documentAt[copy];
      if (fork) fork.mayShare = document.mayShare = true;
      this.#append(document, entry, copy);
    }
    this.#append(undefined, 0, NO_SLOT);
  }

  #append(document: Document | undefined, entry: number, copy: number): void {
    this.#documentAt.push(document);
    this.#entryAt.push(entry);
    this.#copyOf.push(copy);
  }

  /** Makes the next slot a message's latest, and returns the latest before it that is not stale. */
  #claimNextSlot(key: number): number {
    if (key >= this.#latestSlot.length) {
      const larger = new Int32Array(2 * key + 1024);
      larger.set(this.#latestSlot);
      this.#latestSlot = larger;
    }
    let previous = this.#latestSlot[key] ?? NO_SLOT;
    while (previous && !this.#documentAt[previous]) previous = this.#copyOf[previous] ?? NO_SLOT;
    this.#latestSlot[key] = this.slotCount;
    return previous;
  }

  #dropDeleted(db: ReadDb, kind: Document['kind']): void {
    const known = this.documents[kind];
    if (db.value(`SELECT count(*) FROM ${kind}s`) === known.size) return;
    const existing = new Set(numbers(db, `SELECT key AS n FROM ${kind}s`));
    for (const key of known.keys()) if (!existing.has(key)) this.#drop(kind, key);
  }

  #drop(kind: Document['kind'], key: number): void {
    const document = this.documents[kind].get(key);
    if (!document) return;
    this.#documentAt.fill(undefined, document.firstSlot, document.firstSlot + document.length);
    this.messageCount -= document.length;
    this.documents[kind].delete(key);
  }
}
