import { CONTENT_BYTES, PageCipher } from './page-cipher.ts';
import { commitToLog, filePages } from './page-files.ts';
import type { Page } from './page-files.ts';

/** By a page's first byte. Interior pages of tables hold only row numbers; the others are not b-tree pages. */
const HEADER_BYTES: Record<number, number | undefined> = { 0x02: 12, 0x0a: 8, 0x0d: 8 };
const ZEROS = Buffer.alloc(CONTENT_BYTES);

/**
 * When SQLite rearranges a page it leaves old copies of rows between the cell pointers and the cells, where
 * `secure_delete` never looks. One erased message in a few hundred would survive there.
 */
export class SlackSweeper {
  readonly #database: string;
  readonly #cipher: PageCipher;
  readonly #plain = Buffer.alloc(CONTENT_BYTES);
  /** By page number. Every write of a page changes its nonce, so one with a known nonce is known to be clean. */
  readonly #cleanNonces: number[] = [];

  constructor(database: string, key: Uint8Array) {
    this.#database = database;
    this.#cipher = new PageCipher(key);
  }

  /** Rewrites the pages that have anything in their slack. The log must be empty. */
  sweep(): void {
    const cleaned: Page[] = [];
    for (const { number, bytes } of filePages(this.#database)) {
      if (this.#cleanNonces[number] === nonceOf(bytes)) continue;
      const clean = this.#cleaned(bytes, number);
      if (clean) cleaned.push({ number, bytes: clean });
      this.#cleanNonces[number] = nonceOf(clean ?? bytes);
    }
    if (cleaned.length > 0) commitToLog(this.#database, cleaned);
  }

  #cleaned(page: Buffer, number: number): Buffer | undefined {
    const cipher = this.#cipher;
    cipher.select(page, number);
    const slack = this.#usedSlack(page);
    // Sealing a damaged page would hide the damage.
    if (!slack || !cipher.isAuthentic(page)) return undefined;
    const copy = Buffer.from(page);
    cipher.toggle(copy);
    copy.fill(0, ...slack);
    cipher.seal(copy, number);
    return copy;
  }

  /** Decrypts no more than the header and the slack. */
  #usedSlack(page: Buffer): [start: number, end: number] | undefined {
    const plain = this.#plain;
    for (let at = 0; at < 8; at++) plain[at] = page[at]!;
    this.#cipher.toggle(plain, 0, 8);
    const header = HEADER_BYTES[plain[0]!];
    if (header === undefined) return undefined;
    const start = header + 2 * plain.readUInt16BE(3);
    const end = Math.min(plain.readUInt16BE(5), CONTENT_BYTES);
    if (start >= end) return undefined;
    page.copy(plain, start, start, end);
    this.#cipher.toggle(plain, start, end);
    return ZEROS.compare(plain, start, end, start, end) === 0 ? undefined : [start, end];
  }
}

function nonceOf(page: Buffer): number {
  return page.readUIntLE(CONTENT_BYTES, 6);
}
