import { randomBytes } from 'node:crypto';
import path from 'node:path';
import type { Role } from '#shared/model.ts';
import { storeArrivals } from '../../src-main/archive/arrivals/store.ts';
import { storeNote } from '../../src-main/archive/notes/store.ts';
import type { RawNote } from '../../src-main/archive/notes/store.ts';
import { migrate } from '../../src-main/archive/schema/migrate.ts';
import { lastKeys } from '../../src-main/archive/schema/revisions.ts';
import { writeLedger } from '../../src-main/archive/scrub/ledger.ts';
import { Scrubber } from '../../src-main/archive/scrub/scrubber.ts';
import { currentCleaner } from '../../src-main/archive/tombstones/forget-rules.ts';
import { copyRemaining } from '../../src-main/archive/vectors/remains.ts';
import { VectorStore } from '../../src-main/archive/vectors/vector-store.ts';
import {
  createIndex,
  extendIndex,
  indexFileBeside,
  usableState,
} from '../../src-main/archive/words/index-file.ts';
import { indexWork } from '../../src-main/archive/words/index-work.ts';
import { Indexer } from '../../src-main/archive/words/indexer.ts';
import { Layout } from '../../src-main/archive/words/layout.ts';
import { copyToDraft } from '../../src-main/platform/database/afresh.ts';
import { WriteDb } from '../../src-main/platform/database/database.ts';
import { chatIdOf } from '../../src-main/text/messages/arrival.ts';
import type { ChatFacts } from '../../src-main/text/messages/arrival.ts';
import { scratchFolder } from './scratch.ts';

/** A real encrypted archive in this process, which can also be searched. Use it with `using`. */
export function testDatabase() {
  const db = new TestDatabase(scratchFolder());
  migrate(db);
  return db;
}

class TestDatabase extends WriteDb {
  readonly #scratch;
  readonly #index = new WriteDb(indexFileBeside(this.file), this.key);
  readonly #layout = new Layout();

  constructor(scratch: ReturnType<typeof scratchFolder>) {
    super(path.join(scratch.path, 'afterword.db'), randomBytes(32));
    this.#scratch = scratch;
  }

  /** Brought up to date on each use, as the indexer would have by then. */
  get words() {
    const state = usableState(this.#index, this);
    if (!state) createIndex(this.#index, this);
    if (Object.entries(lastKeys(this)).some(([table, key]) => state?.[table] !== key))
      extendIndex(this.#index, this);
    return this.#index;
  }

  get layout() {
    this.#layout.refresh(this);
    return this.#layout;
  }

  override close() {
    this.#index.close();
    super.close();
  }

  [Symbol.dispose]() {
    this.close();
    this.#scratch[Symbol.dispose]();
  }
}

/** The product's indexer and scrubber, with the work of their threads done on this one. */
export function upkeepOf(db: WriteDb) {
  const work = indexWork(db.file, db.key);
  const indexer = new Indexer(db, {
    call: async (step) => work[step](),
    async withoutReaders(change) {
      db.close();
      change();
    },
    announce() {},
  });
  const copier = {
    ledger: () => writeLedger(db.file, db.key),
    copy: () => copyToDraft(db.file, db.key),
    vectors: () => copyRemaining(db.file, db.key),
  };
  const vectors = new VectorStore(db, (change) => indexer.alone(change));
  const scrubber = new Scrubber(db, {
    indexer,
    vectors,
    write: (change) => db.transaction(change),
    requireWritable() {},
    withoutBulk: (copying) => copying(),
    withCopier: (copying) => copying(async (step) => copier[step]()),
  });
  indexer.open();
  return { indexer, scrubber };
}

export async function scrub(db: WriteDb) {
  const { indexer, scrubber } = upkeepOf(db);
  await scrubber.finish();
  await indexer.catchUp();
  await indexer.stop();
}

/** Stores a chat whose texts alternate between user and agent. Its messages are `SESSION/0`, `SESSION/1`, … */
export function addChat(
  db: WriteDb,
  sessionId: string,
  texts: string[],
  { at = Date.now(), ...facts }: Partial<ChatFacts> & { at?: number } = {},
) {
  const source = facts.source ?? 'claude-code';
  const chat = { id: chatIdOf(source, sessionId), source, sessionId, ...facts };
  const cleaner = currentCleaner(db);
  const messages = texts.map((text, position) => {
    const role: Role = position % 2 === 0 ? 'user' : 'assistant';
    return cleaner.message({ id: `${sessionId}/${position}`, position, role, at: at + position, text });
  });
  db.transaction(() => storeArrivals(db, [{ chat, messages }]));
  return chat.id;
}

export function addNote(db: WriteDb, id: string, text: string, fields: Partial<RawNote> = {}) {
  const note: RawNote = {
    id,
    source: 'codex',
    kind: 'file',
    name: 'MEMORY.md',
    text,
    updatedAt: Date.now(),
    ...fields,
  };
  db.transaction(() => storeNote(db, currentCleaner(db), note));
}
