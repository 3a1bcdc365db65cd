import { AfterwordError } from '#shared/errors.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import { CONTENT_BYTES, PageCipher } from './page-cipher.ts';
import { commitToLog, filePages, isLogEmpty, requireKnownLayout } from './page-files.ts';
import type { Page } from './page-files.ts';

/** A page's first byte. Interior pages of tables hold only row numbers. */
const TABLE_LEAF = 0x0d;
const INDEX_INTERIOR = 0x02;
/** Search terms and the paths of notes. Other indexes, and tables stored as indexes, hold nothing that is erased. */
const TEXT_INDEXES = ['search_index_idx', 'note_files', 'note_files_by_note'];
const ZEROS = Buffer.alloc(CONTENT_BYTES);

/**
 * When SQLite rearranges a page it leaves old copies of rows between the cell pointers and the cells, where
 * `secure_delete` never looks. One erased message in a few hundred would survive there.
 */
export class SlackSweeper {
  readonly #db: ReadDb;
  readonly #cipher: PageCipher;
  readonly #plain = Buffer.alloc(CONTENT_BYTES);
  /** By page number. Every write of a page changes its nonce, so one with a known nonce is known to be clean. */
  readonly #cleanNonces: number[] = [];

  constructor(db: ReadDb, key: Uint8Array) {
    this.#db = db;
    this.#cipher = new PageCipher(key);
  }

  /** Rewrites the pages that may have text in their slack. Says false, and does nothing, unless the log is empty. */
  sweep(): boolean {
    const { connection } = this.#db;
    const whileNobodyWrites = connection.transaction(() => {
      if (!isLogEmpty(connection.name)) return undefined;
      requireKnownLayout(connection.name, this.#cipher);
      const pages = this.#cleanedPages(connection.name);
      if (pages.length > 0) commitToLog(connection.name, pages);
      return pages.length;
    });
    const written = whileNobodyWrites.immediate();
    if (written && this.#framesInLog() < written)
      throw new AfterwordError(
        'failed',
        'The deletion is recorded, but SQLite did not take the cleaned pages.',
      );
    return written !== undefined;
  }

  /** As SQLite counts them, once a read has made it recover the log. */
  #framesInLog(): number {
    this.#db.connection.pragma('user_version');
    return (this.#db.connection.pragma('wal_checkpoint(NOOP)') as [{ log: number }])[0].log;
  }

  #cleanedPages(file: string): Page[] {
    const textPages = new Set(
      TEXT_INDEXES.flatMap((name) =>
        this.#db.column<number>("SELECT pageno FROM dbstat WHERE name = ? AND pagetype != 'overflow'", name),
      ),
    );
    const cleaned: Page[] = [];
    for (const { number, bytes } of filePages(file)) {
      if (this.#cleanNonces[number] === nonceOf(bytes)) continue;
      const clean = this.#cleaned(bytes, number, textPages.has(number));
      if (clean) cleaned.push({ number, bytes: clean });
      this.#cleanNonces[number] = nonceOf(clean ?? bytes);
    }
    return cleaned;
  }

  #cleaned(page: Buffer, number: number, isTextIndex: boolean): Buffer | undefined {
    const cipher = this.#cipher;
    cipher.select(page, number);
    const slack = this.#usedSlack(page, isTextIndex);
    // Sealing a damaged page would hide the damage.
    if (!slack || !cipher.isAuthentic(page)) return undefined;
    const copy = Buffer.copyBytesFrom(page);
    cipher.toggle(copy);
    copy.fill(0, ...slack);
    cipher.seal(copy, number);
    return copy;
  }

  /** Decrypts no more than the header and the slack. */
  #usedSlack(page: Buffer, isTextIndex: boolean): [start: number, end: number] | undefined {
    const plain = this.#plain;
    page.copy(plain, 0, 0, 8);
    this.#cipher.toggle(plain, 0, 8);
    const [type] = plain;
    if (type !== TABLE_LEAF && !isTextIndex) return undefined;
    const start = (type === INDEX_INTERIOR ? 12 : 8) + 2 * plain.readUInt16BE(3);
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
