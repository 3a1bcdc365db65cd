import { createHmac, randomBytes } from 'node:crypto';
import { promisify } from 'node:util';
import zlib from 'node:zlib';
import { Decrypter, Encrypter, identityToRecipient } from 'age-encryption';
import { z } from 'zod';
import { AfterwordError } from '#shared/errors.ts';
import { RECORD_FORMAT } from '../../archive/replica/format.ts';
import { folderOf } from './account.ts';

export const PIECE_KINDS = ['erasures', 'marks', 'additions', 'chats'] as const;
export type PieceKind = (typeof PIECE_KINDS)[number];
type Kind = PieceKind | 'handover';

const LARGEST_TEXT_BYTES = 256 * 2 ** 20;
/** What a file syncer adds to the name of a conflict copy comes after the first group. */
const PATH = /^([0-9a-f]{16}\/(erasures|marks|additions|chats|handover)-[0-9a-f]{32})[^/]*\.age$/;

const Header = z.object({ format: z.int(), path: z.string() });

/** The recency of additions that hold an erasure or a mark. */
export const BEFORE_ALL = 0xffff_ffff;

/** Its name looks random. With the key, it tells its recency: the minute when the newest chat in it was active. */
export function newPath(key: string, kind: Kind, recency = 0): string {
  const salt = randomBytes(12).toString('hex');
  const minutes = veiled(recency, key, salt);
  return `${folderOf(key)}/${kind}-${salt}${minutes.toString(16).padStart(8, '0')}.age`;
}

/** Only for putting pieces in order: the first release's names are random throughout. */
export function recencyOf(key: string, path: string): number {
  const name = originalOf(path).slice(-36, -4);
  return veiled(Number.parseInt(name.slice(24), 16), key, name.slice(0, 24));
}

/** Doing it twice gives the number back. */
function veiled(number: number, key: string, salt: string): number {
  return (number ^ createHmac('sha256', key).update(`recency ${salt}`).digest().readUInt32BE()) >>> 0;
}

/** Undefined for a file that is not ours. */
export function kindOf(path: string): Kind | undefined {
  return PATH.exec(path)?.[2] as Kind | undefined;
}

/** The path under which an object was written, given its own or a conflict copy's. */
export function originalOf(path: string): string {
  return `${PATH.exec(path)?.[1]}.age`;
}

/** That of what we write there. */
export function formatOf(path: string): number {
  return kindOf(path) === 'additions' ? RECORD_FORMAT : 1;
}

export async function encrypt(recipient: string, content: Uint8Array | string): Promise<Uint8Array> {
  const encrypter = new Encrypter();
  encrypter.addRecipient(recipient);
  return encrypter.encrypt(content);
}

export async function decrypt(identity: string, bytes: Uint8Array): Promise<Uint8Array> {
  const decrypter = new Decrypter();
  decrypter.addIdentity(identity);
  return decrypter.decrypt(bytes);
}

/** Lines of JSON, compressed and encrypted. The first repeats the path, so that objects cannot be swapped. */
export async function seal(key: string, path: string, lines: string[]): Promise<Uint8Array> {
  const text = [JSON.stringify({ format: formatOf(path), path }), ...lines, ''].join('\n');
  return encrypt(await identityToRecipient(key), await promisify(zlib.zstdCompress)(text));
}

/** Its format, which may be newer than ours, and the lines after the header. */
export async function unseal(key: string, path: string, bytes: Uint8Array) {
  const { header, lines } = await readLines(key, bytes).catch(() => {
    throw new AfterwordError('damaged', 'It was cut short or altered, or has not fully arrived.');
  });
  if (header.path !== originalOf(path)) {
    throw new AfterwordError('damaged', 'It holds the contents of another object.');
  }
  return { format: header.format, lines };
}

async function readLines(key: string, bytes: Uint8Array) {
  const packed = await decrypt(key, bytes);
  const text = await promisify(zlib.zstdDecompress)(packed, { maxOutputLength: LARGEST_TEXT_BYTES });
  const [first = '', ...lines] = text.toString().trimEnd().split('\n');
  return { header: Header.parse(JSON.parse(first)), lines };
}
