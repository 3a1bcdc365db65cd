import type { StoredOnly } from '#shared/handoff.ts';
import type { ChatSummary } from '#shared/model.ts';
import { isAgent } from '#shared/model.ts';
import { hasErasures } from '../../archive/arrivals/admit.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { sessionOnDisk } from '../import/session-on-disk.ts';
import type { SessionOnDisk } from '../import/session-on-disk.ts';

/** The agent's own files of a chat, or why they cannot be used. */
export function originalOf(db: ReadDb, chat: ChatSummary): SessionOnDisk | StoredOnly {
  // The agent's summaries and tool results may repeat what was erased.
  if (hasErasures(db, chat.id)) return 'erased';
  const { source: agent, sessionId: id } = chat;
  return (isAgent(agent) && id !== null && sessionOnDisk(db, { agent, id })) || 'no-file';
}
