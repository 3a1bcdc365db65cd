import fs from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import type { Transform } from 'node:stream';
import { createZstdCompress, createZstdDecompress } from 'node:zlib';
import { z } from 'zod';
import { AfterwordError } from '#shared/errors.ts';
import { RECORD_FORMAT } from '../../archive/replica/format.ts';
import { parseRecord } from '../../archive/replica/records.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { lineOf } from '../../archive/replica/records.ts';
import { writeAtomically } from '../../platform/files/atomic.ts';
import { fileError } from '../../platform/files/errors.ts';
import { linesOf } from '../../platform/files/lines.ts';
import { decrypterWith, encrypterFor, isWrongKey } from '../../platform/keys/age.ts';
import type { Audience, Credentials } from '../../platform/keys/age.ts';

// A backup is JSON Lines, compressed with Zstandard and encrypted with age: a header, then a record a line.

const Header = z.object({ type: z.literal('afterword-backup'), format: z.int() });
const AGE_INTRO = 'age-encryption.org/v1\n';
const CHUNK_BYTES = 256 * 1024;

/** Writes a backup, and reads all of it back before it takes the file's name. */
export async function writeBackup(
  file: string,
  records: AsyncIterable<ReplicaRecord>,
  audience: Audience,
  signal: AbortSignal,
): Promise<void> {
  async function* chunks(): AsyncGenerator<string> {
    const header = { type: 'afterword-backup', format: RECORD_FORMAT, createdAt: new Date() };
    let chunk = `${JSON.stringify(header)}\n`;
    for await (const record of records) {
      chunk += `${lineOf(record)}\n`;
      if (chunk.length < CHUNK_BYTES) continue;
      signal.throwIfAborted();
      yield chunk;
      chunk = '';
    }
    yield chunk;
  }
  const encrypter = await encrypterFor(audience);
  const compressed = through(chunks(), createZstdCompress({ chunkSize: CHUNK_BYTES }));
  const credentials = 'passphrase' in audience ? { secret: audience.passphrase } : audience;
  await writeAtomically(file, await encrypter.encrypt(webStream(compressed)), (written) =>
    verifyBackup(written, credentials, signal),
  );
}

/** Its records, those of a newer format included. A later line may still prove the file damaged. */
export async function* readBackup(
  file: string,
  credentials: Credentials,
  signal?: AbortSignal,
): AsyncGenerator<ReplicaRecord> {
  await readIntro(file);
  const source = fs.createReadStream(file);
  try {
    const decrypted = await decrypterWith(credentials).decrypt(webStream(source));
    const lines = linesOf(through(decrypted, createZstdDecompress({ chunkSize: CHUNK_BYTES })));
    Header.parse(JSON.parse((await lines.next()).value as string));
    for await (const line of lines) {
      signal?.throwIfAborted();
      yield parseRecord(line);
    }
  } catch (error) {
    if (signal?.aborted) throw error;
    if (isWrongKey(error))
      throw new AfterwordError('wrong-key', `That ${await secretFor(file)} does not open this backup.`);
    // The error itself is left out, as a parser's may quote chat text.
    throw new AfterwordError('damaged', `${file} is damaged or incomplete. Try another backup.`);
  } finally {
    source.destroy();
  }
}

export async function verifyBackup(
  file: string,
  credentials: Credentials,
  signal?: AbortSignal,
): Promise<void> {
  for await (const _ of readBackup(file, credentials, signal));
}

/** Compares in any letter case. */
export async function backupHolds(file: string, text: string, workspaceKey: Uint8Array, signal: AbortSignal) {
  const wanted = JSON.stringify(text).slice(1, -1).toLowerCase();
  for await (const record of readBackup(file, { workspaceKey }, signal)) {
    if (lineOf(record).toLowerCase().includes(wanted)) return true;
  }
  return false;
}

export async function secretFor(file: string): Promise<'passphrase' | 'recovery key'> {
  return (await readIntro(file)).startsWith('-> scrypt ', AGE_INTRO.length) ? 'passphrase' : 'recovery key';
}

/** Looks at the start of the file only. One that is damaged may yet be ours, and a restore will say so. */
export async function opensWith(file: string, workspaceKey: Uint8Array): Promise<boolean> {
  const start = Buffer.from(await readIntro(file), 'latin1');
  return decrypterWith({ workspaceKey })
    .decryptHeader(start)
    .then(
      () => true,
      (error: unknown) => !isWrongKey(error),
    );
}

async function readIntro(file: string): Promise<string> {
  const chunks = await fs
    .createReadStream(file, { end: 1000, encoding: 'latin1' })
    .toArray()
    .catch((error: unknown) => Promise.reject(fileError('read', file, error)));
  const intro = chunks.join('');
  if (intro.startsWith(AGE_INTRO)) return intro;
  const advice = /^\W*\{/.test(intro) ? ' If it is an export, import it as an archive.' : '';
  throw new AfterwordError('damaged', `${file} is not an Afterword backup.${advice}`);
}

/** Errors reach whoever reads the result. */
function through(source: AsyncIterable<string | Uint8Array>, transform: Transform): Readable {
  return pipeline(Readable.from(source, { highWaterMark: 1 }), transform, () => {});
}

// Unlike `Readable.toWeb`, this reads no further ahead than it is asked to.
function webStream(source: Readable): ReadableStream<Uint8Array> {
  return ReadableStream.from<Uint8Array>(source);
}
