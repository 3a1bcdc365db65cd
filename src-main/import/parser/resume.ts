import { crc32 } from 'node:zlib';
import type { SessionPlan } from '../../agents/agent.ts';
import { bytesAt, isCompressed } from '../../agents/reading/chunks.ts';
import { SessionReading } from '../../agents/reading/session-reading.ts';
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

// A long turn is appended to many times. Its reading is kept, so that each time only the new bytes are read.
const MOST_KEPT = 8;
const kept = new Map<string, Kept>();

export function keepReading({ session }: Job, reading: SessionReading): void {
  if (!reading.part || isCompressed(reading.part.path)) return;
  const checksum = checksumBefore(reading.part.path, reading.offset);
  kept.set(keyOf(session), { reading, files: JSON.stringify(session.files), checksum });
  const [oldest] = kept.keys();
  if (oldest && kept.size > MOST_KEPT) kept.delete(oldest);
}

/** A reading that goes on from the last one, if the session has only been appended to since. */
export function resumeReading({ session, previous }: Job, plan: SessionPlan): SessionReading | undefined {
  const inMemory = kept.get(keyOf(session));
  kept.delete(keyOf(session));
  const last = plan.parts.at(-1)?.path;
  if (!previous || !last || isCompressed(last) || previous.files.length !== session.files.length)
    return undefined;

  const onlyGrew = session.files.every((file, index) => {
    const before = previous.files[index];
    if (file.inode !== before?.inode) return false;
    return file.size === before.size
      ? file.modifiedAt === before.modifiedAt
      : file.path === last && file.size > before.size;
  });
  if (!onlyGrew) return undefined;
  if (inMemory?.files === JSON.stringify(previous.files) && inMemory.reading.part?.path === last)
    return inMemory.checksum === checksumBefore(last, inMemory.reading.offset) ? inMemory.reading : undefined;
  const { cursor } = previous;
  const isIntact = cursor && cursor.checksum === checksumBefore(last, cursor.offset);
  return isIntact ? new SessionReading(plan, cursor) : undefined;
}
