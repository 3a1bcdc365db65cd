import { crc32 } from 'node:zlib';
import type { SessionFile, SessionPlan } from '../../../agents/agent.ts';
import { bytesAt, isCompressed } from '../../../agents/reading/chunks.ts';
import { SessionReading } from '../../../agents/reading/session-reading.ts';
import { keyOf } from '../protocol.ts';
import type { Cursor, Job } from '../protocol.ts';

const CHECKED_BYTES = 1024;

function checksumBefore(file: string, offset: number): number {
  const length = Math.min(offset, CHECKED_BYTES);
  return crc32(bytesAt(file, offset - length, length));
}

export function cursorOf({ checkpoint, part }: SessionReading): Cursor | undefined {
  if (!checkpoint || !part || isCompressed(part.path)) return undefined;
  return { ...checkpoint, checksum: checksumBefore(part.path, checkpoint.offset) };
}

interface Kept {
  reading: SessionReading;
  /** The files as they were read. Equal ones in a later job show that the writer stored this reading. */
  files: string;
  checksum: number;
}

const MOST_KEPT = 8;

/** Picks readings up where they stopped: from memory if it can, so that a long open turn is not read again and again. */
export class Resumer {
  readonly #kept = new Map<string, Kept>();

  keep({ session }: Job, reading: SessionReading): void {
    if (!reading.part || isCompressed(reading.part.path)) return;
    const checksum = checksumBefore(reading.part.path, reading.offset);
    this.#kept.set(keyOf(session), { reading, files: JSON.stringify(session.files), checksum });
    const [oldest] = this.#kept.keys();
    if (oldest && this.#kept.size > MOST_KEPT) this.#kept.delete(oldest);
  }

  /** Undefined unless the session has only been appended to since it was last read. */
  resume({ session, previous }: Job, plan: SessionPlan): SessionReading | undefined {
    const kept = this.#kept.get(keyOf(session));
    this.#kept.delete(keyOf(session));
    const last = plan.parts.at(-1)?.path;
    if (!previous || !last || isCompressed(last) || !onlyGrew(previous.files, session.files, last))
      return undefined;

    if (kept?.files === JSON.stringify(previous.files) && kept.reading.part?.path === last)
      return kept.checksum === checksumBefore(last, kept.reading.offset) ? kept.reading : undefined;
    const { cursor } = previous;
    return cursor && cursor.checksum === checksumBefore(last, cursor.offset)
      ? new SessionReading(plan, cursor)
      : undefined;
  }
}

function onlyGrew(before: SessionFile[], now: SessionFile[], last: string): boolean {
  return (
    before.length === now.length &&
    now.every(({ path, inode, size, modifiedAt }, index) => {
      const old = before[index];
      if (inode !== old?.inode) return false;
      return size === old.size ? modifiedAt === old.modifiedAt : path === last && size > old.size;
    })
  );
}
