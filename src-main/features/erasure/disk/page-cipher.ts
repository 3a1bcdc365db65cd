/* oxlint-disable typescript/no-non-null-assertion -- Hot loops over typed arrays, always within bounds. */
import { randomFillSync } from 'node:crypto';
import { poly1305 } from '@noble/ciphers/_poly1305.js';

// SQLite shows neither free pages nor the unused part of a page, so erasure opens pages itself.
// The scheme: https://utelle.github.io/SQLite3MultipleCiphers/docs/ciphers/cipher_chacha20/

export const PAGE_BYTES = 4096;
/** A 16-byte nonce and a 16-byte tag follow. */
export const CONTENT_BYTES = PAGE_BYTES - 32;
const TAG_AT = CONTENT_BYTES + 16;
const BLOCK_BYTES = 64;

/** Works on one page at a time. Page 1 holds only the schema, is laid out differently, and is not supported. */
export class PageCipher {
  readonly #master = chachaState();
  readonly #content = chachaState();
  readonly #oneTimeKeys = new Int32Array(16);
  readonly #block = new Int32Array(16);
  readonly #blockBytes = new Uint8Array(this.#block.buffer);

  constructor(key: Uint8Array) {
    this.#master.set(new Int32Array(Uint8Array.from(key).buffer), KEY_AT);
  }

  /** Derives the keys of a page from its nonce. */
  select(page: Buffer, number: number): void {
    for (let word = 0; word < 3; word++)
      this.#master[NONCE_AT + word] = this.#content[NONCE_AT + word] = page.readInt32LE(
        CONTENT_BYTES + 4 * word,
      );
    this.#master[COUNTER_AT] = page.readInt32LE(CONTENT_BYTES + 12) ^ number;
    chachaBlock(this.#master, this.#oneTimeKeys);
    for (let word = 0; word < 8; word++) this.#content[KEY_AT + word] = this.#oneTimeKeys[8 + word]!;
  }

  /** Decrypts or encrypts a range of the selected page, in place. */
  toggle(page: Buffer, start = 0, end = CONTENT_BYTES): void {
    const stream = this.#blockBytes;
    for (let at = start; at < end;) {
      const block = Math.floor(at / BLOCK_BYTES);
      this.#content[COUNTER_AT] = this.#master[COUNTER_AT]! + 1 + block;
      chachaBlock(this.#content, this.#block);
      for (const stop = Math.min(end, (block + 1) * BLOCK_BYTES); at < stop; at++)
        page[at]! ^= stream[at % BLOCK_BYTES]!;
    }
  }

  /** Whether the selected page, still encrypted, is as SQLite wrote it. */
  isAuthentic(page: Buffer): boolean {
    return page.subarray(TAG_AT).equals(this.#tag(page));
  }

  /** Encrypts a decrypted page under a new nonce. */
  seal(page: Buffer, number: number): void {
    randomFillSync(page, CONTENT_BYTES, TAG_AT - CONTENT_BYTES);
    this.select(page, number);
    this.toggle(page);
    page.set(this.#tag(page), TAG_AT);
  }

  #tag(page: Buffer): Uint8Array {
    return poly1305(page.subarray(0, TAG_AT), new Uint8Array(this.#oneTimeKeys.buffer, 0, 32));
  }
}

const KEY_AT = 4;
const COUNTER_AT = 12;
const NONCE_AT = 13;

function chachaState(): Int32Array {
  const state = new Int32Array(16);
  new TextEncoder().encodeInto('expand 32-byte k', new Uint8Array(state.buffer));
  return state;
}

/** RFC 8439, 2.3. Electron has no ChaCha20, and libraries refuse the wrapping counter that this scheme has. */
// oxfmt-ignore
function chachaBlock(state: Int32Array, out: Int32Array): void {
  let a = state[0]!, b = state[1]!, c = state[2]!, d = state[3]!, e = state[4]!, f = state[5]!, g = state[6]!, h = state[7]!;
  let i = state[8]!, j = state[9]!, k = state[10]!, l = state[11]!, m = state[12]!, n = state[13]!, o = state[14]!, p = state[15]!;
  for (let round = 0; round < 10; round++) {
    a = (a + e) | 0; m = rotate(m ^ a, 16); i = (i + m) | 0; e = rotate(e ^ i, 12);
    a = (a + e) | 0; m = rotate(m ^ a, 8); i = (i + m) | 0; e = rotate(e ^ i, 7);
    b = (b + f) | 0; n = rotate(n ^ b, 16); j = (j + n) | 0; f = rotate(f ^ j, 12);
    b = (b + f) | 0; n = rotate(n ^ b, 8); j = (j + n) | 0; f = rotate(f ^ j, 7);
    c = (c + g) | 0; o = rotate(o ^ c, 16); k = (k + o) | 0; g = rotate(g ^ k, 12);
    c = (c + g) | 0; o = rotate(o ^ c, 8); k = (k + o) | 0; g = rotate(g ^ k, 7);
    d = (d + h) | 0; p = rotate(p ^ d, 16); l = (l + p) | 0; h = rotate(h ^ l, 12);
    d = (d + h) | 0; p = rotate(p ^ d, 8); l = (l + p) | 0; h = rotate(h ^ l, 7);
    a = (a + f) | 0; p = rotate(p ^ a, 16); k = (k + p) | 0; f = rotate(f ^ k, 12);
    a = (a + f) | 0; p = rotate(p ^ a, 8); k = (k + p) | 0; f = rotate(f ^ k, 7);
    b = (b + g) | 0; m = rotate(m ^ b, 16); l = (l + m) | 0; g = rotate(g ^ l, 12);
    b = (b + g) | 0; m = rotate(m ^ b, 8); l = (l + m) | 0; g = rotate(g ^ l, 7);
    c = (c + h) | 0; n = rotate(n ^ c, 16); i = (i + n) | 0; h = rotate(h ^ i, 12);
    c = (c + h) | 0; n = rotate(n ^ c, 8); i = (i + n) | 0; h = rotate(h ^ i, 7);
    d = (d + e) | 0; o = rotate(o ^ d, 16); j = (j + o) | 0; e = rotate(e ^ j, 12);
    d = (d + e) | 0; o = rotate(o ^ d, 8); j = (j + o) | 0; e = rotate(e ^ j, 7);
  }
  out[0] = a; out[1] = b; out[2] = c; out[3] = d; out[4] = e; out[5] = f; out[6] = g; out[7] = h;
  out[8] = i; out[9] = j; out[10] = k; out[11] = l; out[12] = m; out[13] = n; out[14] = o; out[15] = p;
  for (let word = 0; word < 16; word++) out[word]! += state[word]!;
}

function rotate(word: number, bits: number): number {
  return (word << bits) | (word >>> (32 - bits));
}
