import { createCipheriv } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

const LETTERS = 'bcdfghjkmnpqrtvwxz';
const TELLING_END = 10;

/** A word that no other text holds, and that stemming leaves alone. */
export function rareWord(random = Math.random) {
  return `${Array.from({ length: 15 }, () => LETTERS[Math.floor(random() * LETTERS.length)]).join('')}q`;
}

/** Which of these words are in any page of a folder's databases and logs, read with none of the product's code. */
export function wordsOnDisk(folder: string, key: Uint8Array, words: string[]) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const text = names
    .filter((name) => /\.db(-wal)?$/.test(name))
    .flatMap((name) => pagesOf(fs.readFileSync(path.join(folder, name)), name.endsWith('-wal')))
    .map(([page, number]) => decrypted(page, number, key).toString('latin1'))
    .join('');
  // The index shares the beginnings of words.
  return words.filter((word) => text.includes(word.slice(-TELLING_END)));
}

function pagesOf(bytes: Buffer, isLog: boolean) {
  if (bytes.length <= 32) return [];
  const size = isLog ? bytes.readUInt32BE(8) : (bytes[16]! << 8) | (bytes[17]! << 16);
  const [start, lead] = isLog ? [32, 24] : [size, 0];
  const pages: [Buffer, number][] = [];
  for (let at = start; size >= 512 && at + lead + size <= bytes.length; at += lead + size)
    pages.push([bytes.subarray(at + lead, at + lead + size), isLog ? bytes.readUInt32BE(at) : at / size + 1]);
  return pages;
}

function decrypted(page: Buffer, number: number, key: Uint8Array) {
  const nonce = page.subarray(-32, -16);
  const counter = nonce.readUInt32LE(12) ^ number;
  function stream(secret: Uint8Array, block: number, bytes: Buffer) {
    const start = Buffer.concat([Buffer.alloc(4), nonce.subarray(0, 12)]);
    start.writeUInt32LE((counter + block) >>> 0);
    return createCipheriv('chacha20', secret, start).update(bytes);
  }
  return stream(stream(key, 0, Buffer.alloc(64)).subarray(32), 1, page.subarray(0, -32));
}
