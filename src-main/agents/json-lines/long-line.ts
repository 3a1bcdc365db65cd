import { isAscii } from 'node:buffer';
import { cutNote } from '../reading/cut-notes.ts';
import { asString, JSON_LIMITS, parseJson } from '../reading/json.ts';

const MB = 1024 * 1024;

/** The most that is kept of one line, once its long strings have been cut. */
export const RECORD_LIMIT_MB = 64;

/** A shorter line is kept as it is. */
const WHOLE_LINE_BYTES = 4 * MB;

/** Strings under these keys can be chat text. Any other is an id, a path or bulk. */
const TEXT_KEYS = new Set([
  'text',
  'content',
  'message',
  'prompt',
  'thinking',
  'objective',
  'input',
  'plan',
  'arguments',
]);
const LONGEST_KEY = 16;
const KEPT_OF_TEXT = 4 * MB;
/** A request comes after the editor's wrapper, however large that is. */
const KEPT_OF_END = 1 * MB;
const KEPT_OF_ALL_TEXTS = 16 * MB;
const KEPT_OF_OTHERS = 8 * 1024;

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const BEFORE_A_VALUE = new Set(Buffer.from(',[{'));
const AFTER_A_STRING = new Set(Buffer.from(':,]} \t\r'));

// Most chunks end inside a line, so a new buffer for each would keep the garbage collector busy.
const spareBuffers: Buffer[] = [];

/** Gathers a line that spans chunks. Past a few megabytes it cuts long JSON strings as they go by. */
export class LongLine {
  #bytes = spareBuffers.pop() ?? Buffer.allocUnsafeSlow(1024);
  #length = 0;
  #cutting = false;
  #inString = false;
  #justClosed = false;
  /** How many more bytes belong to an escape. -1 just after its backslash. */
  #escape = 0;
  #stringStart = 0;
  #stringLimit = 0;
  #omitted = 0;
  #values = 0;
  /** The last of the bytes that were omitted of a text. */
  #end: { bytes: Buffer; length: number; isWhole: boolean } | undefined;
  #isText = false;
  #lastString = '';
  /** What is kept is only the line's beginning. */
  overflowed = false;

  get bytes(): Buffer {
    return this.#bytes.subarray(0, this.#length);
  }

  release(): void {
    if (!this.#cutting) spareBuffers.push(this.#bytes);
  }

  add(more: Buffer): void {
    if (!this.#cutting && this.#length + more.length > WHOLE_LINE_BYTES) {
      const sofar = Buffer.from(this.bytes);
      this.#cutting = true;
      this.#length = 0;
      this.add(sofar);
    }
    this.overflowed ||= this.#length > RECORD_LIMIT_MB * MB || this.#values > JSON_LIMITS.values;
    if (this.overflowed) return;
    this.#reserve(this.#cutting ? more.length * 2 + 64 + (this.#end?.length ?? 0) : more.length);
    if (this.#cutting) this.#addCutting(more);
    else this.#length += more.copy(this.#bytes, this.#length);
  }

  #reserve(room: number): void {
    if (this.#length + room <= this.#bytes.length) return;
    const kept = this.bytes;
    this.#bytes = Buffer.allocUnsafeSlow(Math.max(this.#length + room, this.#bytes.length * 2));
    kept.copy(this.#bytes);
  }

  #addCutting(more: Buffer): void {
    if (this.#omitted > 0 && !this.#isText && this.#escape === 0 && this.#passOver(more)) return;
    for (let index = 0; index < more.length; index++) {
      const byte = more[index] ?? 0;
      if (byte === 0) this.#addNul();
      else if (this.#inString) this.#addInString(byte);
      else this.#addBetweenStrings(byte);
    }
  }

  /** The middle of an image needs no look at each byte. */
  #passOver(more: Buffer): boolean {
    const plain = !more.includes(QUOTE) && !more.includes(BACKSLASH) && !more.includes(0) && isAscii(more);
    if (plain) this.#omitted += more.length;
    return plain;
  }

  #addNul(): void {
    this.#inString = this.#justClosed = false;
    this.#escape = this.#omitted = 0;
    this.#end = undefined;
    if (this.#bytes[this.#length - 1] !== 0) this.#bytes[this.#length++] = 0;
  }

  #addBetweenStrings(byte: number): void {
    const torn = this.#justClosed && !AFTER_A_STRING.has(byte);
    this.#justClosed = false;
    // The line was torn inside a string, and the quote that seemed to close it opened the next record's first key.
    if (torn) this.#length += this.#bytes.write('{"', this.#length);
    this.#bytes[this.#length++] = byte;
    if (BEFORE_A_VALUE.has(byte)) this.#values++;
    if (byte !== QUOTE && !torn) return;
    this.#isText = TEXT_KEYS.has(this.#lastString) && this.#length < KEPT_OF_ALL_TEXTS;
    this.#inString = true;
    this.#stringStart = this.#length;
    this.#stringLimit = this.#length + (this.#isText ? KEPT_OF_TEXT : KEPT_OF_OTHERS);
  }

  #addInString(byte: number): void {
    const escaped = this.#escape !== 0;
    if (escaped) this.#escape = this.#escape > 0 ? this.#escape - 1 : byte === LETTER_U ? 4 : 0;
    else if (byte === BACKSLASH) this.#escape = -1;
    else if (byte === QUOTE) return this.#closeString();

    const beginsCharacter = !escaped && (byte & 0xc0) !== 0x80;
    if (beginsCharacter && this.#length >= this.#stringLimit) this.#omitted += byte >= 0xf0 ? 2 : 1;
    if (this.#omitted === 0) this.#bytes[this.#length++] = byte;
    else if (this.#isText) this.#addToEnd(byte);
  }

  #addToEnd(byte: number): void {
    const end = (this.#end ??= { bytes: Buffer.allocUnsafeSlow(2 * KEPT_OF_END), length: 0, isWhole: true });
    if (end.length === end.bytes.length) {
      end.bytes.copyWithin(0, KEPT_OF_END);
      Object.assign(end, { length: KEPT_OF_END, isWhole: false });
    }
    end.bytes[end.length++] = byte;
  }

  /** From the start of a line, which is sure not to be inside an escape or a character. */
  #takeEnd(): string {
    const { bytes, length, isWhole } = this.#end ?? {};
    this.#end = undefined;
    const kept = bytes?.toString('utf8', 0, length) ?? '';
    const start = isWhole ? 0 : kept.search(/(?<=[^\\])\\n/);
    const text = start === -1 ? undefined : asString(parseJson(`"${kept.slice(start)}"`));
    this.#omitted -= text?.length ?? 0;
    return text ? kept.slice(start) : '';
  }

  #closeString(): void {
    const isShort = this.#length - this.#stringStart <= LONGEST_KEY;
    this.#lastString = isShort ? this.#bytes.toString('latin1', this.#stringStart, this.#length) : '';
    if (this.#omitted > 0) {
      const end = this.#takeEnd();
      this.#length += this.#bytes.write(
        (this.#omitted > 0 ? cutNote(this.#omitted) : '') + end,
        this.#length,
      );
    }
    this.#bytes[this.#length++] = QUOTE;
    this.#inString = false;
    this.#justClosed = true;
    this.#omitted = 0;
  }
}
