import type { StoredOnly } from '#shared/handoff.ts';
import type { ChatSummary } from '#shared/model.ts';
import type { Session } from '../../agents/agent.ts';
import { describeFile, findSessions } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import { hasErasures } from '../../archive/erasure/admit.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { foldersOf } from '../import/settings.ts';
import { filesOf, sourceOf } from '../import/sources.ts';

export interface Original {
  session: Session;
  roots: string[];
}

/** The agent's own files of a chat, or why they cannot be used. */
export function originalOf(db: ReadDb, chat: ChatSummary): Original | StoredOnly {
  // The agent's summaries and tool results may repeat what was erased.
  if (hasErasures(db, chat.id)) return 'erased';
  const { source: agent, sessionId: id } = chat;
  if (agent === 'assistant' || id === null) return 'no-file';
  const roots = foldersOf(db, agent);
  const source = sourceOf(db, { agent, id });
  const files = (source ? filesOf(source) : []).map(({ path }) => describeFile(path));
  if (files.length > 0 && files.every((file) => file !== undefined))
    return { session: { agent, id, files }, roots };
  // It may have been archived or compressed since it was read.
  const session = findSessions(agents[agent], roots).sessions.find((found) => found.id === id);
  return session ? { session, roots } : 'no-file';
}
