import fs from 'node:fs';
import { crc32 } from 'node:zlib';
import { bytesAt, isCompressed } from '../reading/chunks.ts';
import type { SessionPlan } from './format.ts';
import { SessionReading } from './session-reading.ts';
import type { Checkpoint } from './session-reading.ts';

export interface FileStamp {
  inode: number;
  size: number;
  modifiedAt: number;
}

export interface Cursor {
  /** The session's own files, as they were before they were read. */
  files: FileStamp[];
  /** The checksum is of the bytes before it, and shows whether the file is still the same. */
  checkpoint?: Checkpoint & { checksum: number };
}

export function stampsOf({ parts }: SessionPlan): FileStamp[] {
  return parts
    .filter((part) => !part.endsAt)
    .map(({ path }) => fs.statSync(path))
    .map(({ ino, size, mtimeMs }) => ({ inode: ino, size, modifiedAt: Math.floor(mtimeMs) }));
}

export function cursorOf({ checkpoint, file }: SessionReading, files: FileStamp[]): Cursor {
  if (!checkpoint || isCompressed(file)) return { files };
  return { files, checkpoint: { ...checkpoint, checksum: checksumBefore(file, checkpoint.offset) } };
}

const MOST_KEPT = 8;

/** Picks readings up where they stopped: from memory if it can, so that a long open turn is not read again and again. */
export class Resumer {
  readonly #kept = new Map<string, { reading: SessionReading; files: FileStamp[]; checksum: number }>();

  keep(reading: SessionReading, files: FileStamp[]): void {
    const { file, offset } = reading;
    if (isCompressed(file)) return;
    this.#kept.set(file, { reading, files, checksum: checksumBefore(file, offset) });
    const [oldest] = this.#kept.keys();
    if (oldest && this.#kept.size > MOST_KEPT) this.#kept.delete(oldest);
  }

  /** Undefined unless the session has only been appended to since it was last read. */
  resume(
    plan: SessionPlan,
    files: FileStamp[],
    cursor: Cursor | undefined,
    keepsWork?: boolean,
  ): SessionReading | undefined {
    const last = plan.parts.at(-1)?.path ?? '';
    const kept = this.#kept.get(last);
    this.#kept.delete(last);
    if (isCompressed(last)) return undefined;

    // Equal files in the cursor show that what the kept reading handed over has been stored.
    const isStored = JSON.stringify(kept?.files) === JSON.stringify(cursor?.files);
    const isAlike = kept?.reading.transcript.wishes.keepsWork === keepsWork;
    if (kept && isAlike && (isStored || !kept.reading.transcript.hasHandedOver)) {
      const fits = onlyGrew(kept.files, files) && kept.checksum === checksumBefore(last, kept.reading.offset);
      return fits ? kept.reading : undefined;
    }
    const from = cursor && onlyGrew(cursor.files, files) ? cursor.checkpoint : undefined;
    const fits = from && from.checksum === checksumBefore(last, from.offset);
    return fits ? new SessionReading(plan, { from }) : undefined;
  }
}

const CHECKED_BYTES = 1024;

function checksumBefore(file: string, offset: number): number {
  const length = Math.min(offset, CHECKED_BYTES);
  return crc32(bytesAt(file, offset - length, length));
}

function onlyGrew(before: FileStamp[], now: FileStamp[]): boolean {
  return (
    before.length === now.length &&
    now.every(({ inode, size, modifiedAt }, index) => {
      const old = before[index];
      if (inode !== old?.inode) return false;
      return size === old.size ? modifiedAt === old.modifiedAt : index === now.length - 1 && size > old.size;
    })
  );
}
