import { numbers } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { currentRevision } from '../schema/revisions.ts';
import { withRoomFor } from './room.ts';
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

/** Its document's number. Its message's key times two, plus one if it is undone there. That message's slot in another chat. */
const [DOCUMENT, ENTRY, COPY, PER_SLOT] = [0, 1, 2, 3];

/**
 * Where each message stands: every entry of every chat has a slot, in reading order. It holds numbers only, so
 * there is no text in it to erase. A chat that changes gets new slots, and its old ones are left stale.
 */
export class Layout {
  readonly documents = { chat: new Map<number, Document>(), note: new Map<number, Document>() };
  /** Slots in use, by documents that still exist. */
  messageCount = 0;

  slotCount = 1;

  /** Each document as it was placed, until it is stale. */
  readonly #placed: Array<Document | undefined> = [undefined];
  /** The facts of a slot lie side by side: in a long history, a search mostly waits for memory. */
  #slots = new Int32Array(0);
  #latestSlot = new Int32Array(0);
  #revision = -1;

  get documentCount(): number {
    return this.documents.chat.size + this.documents.note.size;
  }

  get isMostlyStale(): boolean {
    return this.slotCount > 2 * (this.messageCount + this.documentCount) + 50_000;
  }

  /** Undefined for a stale or unused slot. */
  documentAt(slot: number): Document | undefined {
    return this.#placed[this.#fact(slot, DOCUMENT)];
  }

  keyAt(slot: number): number {
    return this.#fact(slot, ENTRY) >>> 1;
  }

  isUndone(slot: number): boolean {
    return (this.#fact(slot, ENTRY) & 1) === 1;
  }

  /** Visits each place of an indexed message or note. Forks give a message several. */
  eachSlot(rowId: number, visit: (slot: number, document: Document) => void): void {
    const key = keyOf(rowId);
    let slot = kindOf(rowId) === 'note' ? this.documents.note.get(key)?.firstSlot : this.#latestSlot[key];
    for (; slot; slot = this.#fact(slot, COPY)) {
      const document = this.documentAt(slot);
      if (document) visit(slot, document);
    }
  }

  refresh(db: ReadDb): void {
    const revision = currentRevision(db);
    if (revision !== this.#revision) this.#readChanges(db);
    this.#revision = revision;
  }

  #fact(slot: number, fact: number): number {
    return this.#slots[PER_SLOT * slot + fact] ?? 0;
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
    const number = this.#placed.push(document) - 1;
    this.#slots = withRoomFor(PER_SLOT * (this.slotCount + entries.length + 1), this.#slots);
    for (const entry of entries) {
      const copy = kind === 'chat' ? this.#claimNextSlot(entry >>> 1) : NO_SLOT;
      const fork = this.documentAt(copy);
      if (fork) fork.mayShare = document.mayShare = true;
      const at = PER_SLOT * this.slotCount++;
      this.#slots[at + DOCUMENT] = number;
      this.#slots[at + ENTRY] = entry;
      this.#slots[at + COPY] = copy;
    }
    this.slotCount++;
  }

  /** Makes the next slot a message's latest, and returns the latest before it that is not stale. */
  #claimNextSlot(key: number): number {
    this.#latestSlot = withRoomFor(key, this.#latestSlot);
    let previous = this.#latestSlot[key] ?? NO_SLOT;
    while (previous && !this.documentAt(previous)) previous = this.#fact(previous, COPY);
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
    this.#placed[this.#fact(document.firstSlot, DOCUMENT)] = undefined;
    this.messageCount -= document.length;
    this.documents[kind].delete(key);
  }
}
