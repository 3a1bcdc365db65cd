import fs from 'node:fs';
import { poly1305 } from '@noble/ciphers/_poly1305.js';
import { chacha20 } from '@noble/ciphers/chacha.js';

// Reads a database without SQLite, which shows neither free pages nor the unused part of a page.
// The files: https://sqlite.org/fileformat2.html and https://sqlite.org/walformat.html
// The cipher: https://utelle.github.io/SQLite3MultipleCiphers/docs/ciphers/cipher_chacha20/

const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;
const NONCE_BYTES = 16;
const TAG_BYTES = 16;
const BLOCK_BYTES = 64;
const COUNTERS = 2 ** 32;

interface Page {
  content: Buffer;
  /** Whether it is as SQLite wrote it under this key. That is slow to tell. */
  isAuthentic(): boolean;
}

/**
 * Every page of a database or of its log, free and stale ones included, but not the first, which holds only the
 * schema. Closing a file drops the locks that SQLite holds on it, so this needs a process of its own.
 */
export function* decryptedPages(file: string, key: Uint8Array): Generator<Page> {
  const descriptor = fs.openSync(file, 'r');
  try {
    const isLog = file.endsWith('-wal');
    const header = Buffer.alloc(LOG_HEADER_BYTES);
    fs.readSync(descriptor, header);
    const size = isLog ? header.readUInt32BE(8) : (header.readUInt8(16) << 8) | (header.readUInt8(17) << 16);
    const [start, lead] = isLog ? [LOG_HEADER_BYTES, FRAME_HEADER_BYTES] : [0, 0];
    const record = Buffer.alloc(lead + Math.max(512, Math.min(size, 65_536)));
    const read = (index: number) =>
      fs.readSync(descriptor, record, 0, record.length, start + index * record.length) === record.length;
    for (let index = 0; read(index); index++) {
      const number = isLog ? record.readUInt32BE(0) : index + 1;
      const page = record.subarray(lead);
      // A checkpoint that a reader held up leaves blank pages in the file.
      if (number > 1 && page.some(Boolean)) yield decrypt(page, number, key);
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function decrypt(page: Buffer, number: number, key: Uint8Array): Page {
  const nonceAt = page.length - NONCE_BYTES - TAG_BYTES;
  const nonce = Uint8Array.from(page.subarray(nonceAt, nonceAt + 12));
  const counter = (page.readUInt32LE(nonceAt + 12) ^ number) >>> 0;
  const keys = stream(key, nonce, counter, new Uint8Array(BLOCK_BYTES));
  return {
    content: stream(keys.subarray(32), nonce, (counter + 1) % COUNTERS, page.subarray(0, nonceAt)),
    isAuthentic: () =>
      page.subarray(-TAG_BYTES).equals(poly1305(page.subarray(0, -TAG_BYTES), keys.subarray(0, 32))),
  };
}

/** The scheme's counter starts anywhere and wraps. The library's does not, and leaves out its last value. */
function stream(key: Uint8Array, nonce: Uint8Array, counter: number, bytes: Uint8Array): Buffer {
  const beforeWrap = (COUNTERS - 1 - counter) * BLOCK_BYTES;
  const output = Buffer.alloc(bytes.length);
  if (beforeWrap > 0) output.set(chacha20(key, nonce, bytes.subarray(0, beforeWrap), undefined, counter));
  const rest = bytes.subarray(beforeWrap + BLOCK_BYTES);
  if (rest.length > 0) output.set(chacha20(key, nonce, rest), beforeWrap + BLOCK_BYTES);
  return output;
}
