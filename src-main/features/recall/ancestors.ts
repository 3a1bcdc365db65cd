import type { Asker } from '#shared/api/memory.ts';
import { readCopyMark } from '../../agents/copy-mark.ts';
import { bytesAt } from '../../agents/reading/chunks.ts';
import { agents } from '../../agents/registry.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';

/** Enough to get past the instructions that an agent records before the first reply. */
const OPENING_BYTES = 512 * 1024;
const MARKED = /":"(afterword-[\w-]+)"/g;

/** The chats that a session was forked or continued from. Until it is a chat itself, only its file can tell. */
export function ancestorsOf(db: ReadDb, { agent, sessionId, file }: Asker): string[] {
  if (!agent || !sessionId || !file) return [];
  if (db.value('SELECT 1 FROM chats WHERE session_id = ?', sessionId)) return [];
  const forkOrigin = agents[agent].sharing?.forkOrigin;
  const opening = openingOf(file);
  const captured = (pattern: RegExp) => Array.from(opening.matchAll(pattern), ([, value = '']) => value);
  const forked = (forkOrigin ? captured(forkOrigin) : []).map((origin) => chatIdOf(agent, origin));
  const continued = captured(MARKED).flatMap((mark) => readCopyMark(mark)?.chatId ?? []);
  return [...new Set([...forked, ...continued])];
}

function openingOf(file: string): string {
  try {
    return bytesAt(file, 0, OPENING_BYTES).toString('latin1');
  } catch {
    return ''; // A new session has no file yet.
  }
}
