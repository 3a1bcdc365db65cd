import { IMPORT_WINDOWS } from '#shared/import-labels.ts';
import type { Agent, Session, SessionOpener } from '../../../agents/agent.ts';
import { findSessions, lastModified, totalSize } from '../../../agents/discovery.ts';
import { bytesAt, firstLineOf } from '../../../agents/reading/chunks.ts';
import { asTime } from '../../../agents/reading/json.ts';
import { SessionReading } from '../../../agents/reading/session-reading.ts';
import { agents } from '../../../agents/registry.ts';
import type { ParserMethods } from '../protocol.ts';

/** How many sessions each window covers, told from the two ends of each file. */
export const countSessions: ParserMethods['count'] = async ({ agent: id, roots, starts }) => {
  const agent = agents[id];
  const earliest = Math.min(starts.now, starts['30d']);
  const counts = { now: 0, '30d': 0, all: 0 };
  const open = agent.openSessions(roots);
  for (const session of findSessions(agent, roots).sessions) {
    if (await hasNoPrompt(session, open).catch(() => false)) continue;
    const activeAt = await lastActivity(agent, session, earliest).catch(() => lastModified(session));
    for (const window of IMPORT_WINDOWS)
      if (activeAt !== undefined && activeAt >= starts[window]) counts[window]++;
  }
  return counts;
};

const LARGEST_WITHOUT_PROMPT = 64 * 1024;
const REPLY = '"role":"assistant"';

/** The agents leave many small files of only commands or titles. One with a reply is not worth reading to be sure. */
async function hasNoPrompt(session: Session, open: SessionOpener): Promise<boolean> {
  const { files } = session;
  if (totalSize(files) > LARGEST_WITHOUT_PROMPT) return false;
  if (files.some(({ path, size }) => bytesAt(path, 0, size).includes(REPLY))) return false;
  const reading = new SessionReading(await open(session));
  for await (const _ of reading.advance()) if (reading.transcript.state.prompted) return false;
  return true;
}

const TAIL_BYTES = 16 * 1024;
const TIMESTAMP = /"timestamp":"([^"]+)"/g;

/** Undefined for a subagent. Exact only from `earliest` on. */
async function lastActivity(agent: Agent, session: Session, earliest: number): Promise<number | undefined> {
  const modifiedAt = lastModified(session);
  const file = session.files.find((each) => each.modifiedAt === modifiedAt);
  if (!file || agent.isSubagent?.(await firstLineOf(file.path))) return undefined;
  if (modifiedAt < earliest) return modifiedAt;
  const tail = bytesAt(file.path, Math.max(0, file.size - TAIL_BYTES), TAIL_BYTES).toString('latin1');
  return Math.min(modifiedAt, asTime(Array.from(tail.matchAll(TIMESTAMP)).at(-1)?.[1]) ?? modifiedAt);
}
