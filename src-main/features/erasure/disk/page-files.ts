import { randomFillSync } from 'node:crypto';
import fs from 'node:fs';
import { AfterwordError } from '#shared/errors.ts';
import { PAGE_BYTES } from './page-cipher.ts';
import type { PageCipher } from './page-cipher.ts';

// The formats: https://sqlite.org/fileformat2.html and https://sqlite.org/walformat.html

export interface Page {
  number: number;
  /** Encrypted. A reader's buffer is reused for later pages. */
  bytes: Buffer;
}

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const FRAME_BYTES = FRAME_HEADER_BYTES + PAGE_BYTES;
const BIG_ENDIAN_LOG = 0x377f0683;
const LOG_VERSION = 3_007_000;
const INDEX_HEADER_BYTES = 96;
const RECORDS_PER_READ = 64;

/** Every page but the first, free ones included. */
export function* filePages(database: string): Generator<Page> {
  let number = 2;
  for (const bytes of records(database, PAGE_BYTES, PAGE_BYTES)) yield { number: number++, bytes };
}

/** Every frame of the write-ahead log, also those that SQLite no longer counts. */
export function* logPages(database: string): Generator<Page> {
  if (!fs.existsSync(`${database}-wal`)) return;
  for (const frame of records(`${database}-wal`, LOG_HEADER_BYTES, FRAME_BYTES)) {
    const number = frame.readUInt32BE(0);
    if (number > 1) yield { number, bytes: frame.subarray(FRAME_HEADER_BYTES) };
  }
}

function* records(file: string, from: number, size: number): Generator<Buffer> {
  const descriptor = descriptorOf(file);
  const buffer = Buffer.allocUnsafeSlow(size * RECORDS_PER_READ);
  const slots = Array.from({ length: RECORDS_PER_READ }, (_, slot) =>
    buffer.subarray(slot * size, (slot + 1) * size),
  );
  for (let position = from, read = buffer.length; read === buffer.length; position += read) {
    read = fs.readSync(descriptor, buffer, 0, buffer.length, position);
    yield* slots.slice(0, Math.floor(read / size));
  }
}

/** Under another page size or cipher every page would read as noise, and so look clean. */
export function requireKnownLayout(database: string, cipher: PageCipher): void {
  // A checkpoint that a reader held up leaves blank pages in the file.
  const page = filePages(database).find(({ bytes }) => bytes.some(Boolean));
  if (!page) return;
  cipher.select(page.bytes, page.number);
  if (cipher.isAuthentic(page.bytes)) return;
  throw new AfterwordError(
    'failed',
    "The database's pages cannot be opened: it is damaged, or another program has changed its page size or cipher.",
  );
}

export function isLogEmpty(database: string): boolean {
  return fs.statSync(`${database}-wal`).size === 0;
}

/**
 * Puts pages in the empty log as one committed transaction, and voids the log's index. SQLite then recovers
 * them as it would after a crash, so the change is as atomic, and as safe for readers, as one of its own.
 */
export function commitToLog(database: string, pages: readonly Page[]): void {
  const log = Buffer.alloc(LOG_HEADER_BYTES + pages.length * FRAME_BYTES);
  const sum = new LogChecksum();
  log.writeUInt32BE(BIG_ENDIAN_LOG, 0);
  log.writeUInt32BE(LOG_VERSION, 4);
  log.writeUInt32BE(PAGE_BYTES, 8);
  const salt = randomFillSync(log.subarray(16, 24));
  sum.add(log.subarray(0, 24)).writeTo(log, 24);

  for (const [index, { number, bytes }] of pages.entries()) {
    const frame = log.subarray(LOG_HEADER_BYTES + index * FRAME_BYTES);
    frame.writeUInt32BE(number, 0);
    if (index === pages.length - 1) frame.writeUInt32BE(fs.statSync(database).size / PAGE_BYTES, 4);
    frame.set(salt, 8);
    frame.set(bytes, FRAME_HEADER_BYTES);
    sum.add(frame.subarray(0, 8)).add(bytes).writeTo(frame, 16);
  }
  // Flushed first, as SQLite does: after a power cut, new frames must not lie behind the header of an older log.
  fs.writeFileSync(`${database}-wal`, log.subarray(0, LOG_HEADER_BYTES), { flag: 'r+', flush: true });
  fs.appendFileSync(`${database}-wal`, log.subarray(LOG_HEADER_BYTES));
  fs.writeSync(descriptorOf(`${database}-shm`), Buffer.alloc(INDEX_HEADER_BYTES), 0, INDEX_HEADER_BYTES, 0);
}

class LogChecksum {
  #first = 0;
  #second = 0;

  add(bytes: Buffer): this {
    for (let at = 0; at < bytes.length; at += 8) {
      this.#first = (this.#first + bytes.readInt32BE(at) + this.#second) | 0;
      this.#second = (this.#second + bytes.readInt32BE(at + 4) + this.#first) | 0;
    }
    return this;
  }

  writeTo(target: Buffer, at: number): void {
    target.writeInt32BE(this.#first, at);
    target.writeInt32BE(this.#second, at + 4);
  }
}

const descriptors = new Map<string, number>();

/** Closing any descriptor of a file drops the locks that SQLite holds on it, so these stay open until the thread ends. */
function descriptorOf(file: string): number {
  const identity = `${fs.statSync(file).ino} ${file}`;
  const descriptor = descriptors.get(identity) ?? fs.openSync(file, file.endsWith('-shm') ? 'r+' : 'r');
  descriptors.set(identity, descriptor);
  return descriptor;
}
