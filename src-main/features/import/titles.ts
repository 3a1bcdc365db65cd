import path from 'node:path';
import type { AgentId } from '#shared/model.ts';
import { describeFile } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import { storeArrivals } from '../../archive/chats/store.ts';
import { currentCleaner } from '../../archive/tombstones/forget-rules.ts';
import type { Writer } from '../contract/feature.ts';
import type { ParserHandle } from './parser-handle.ts';
import type { Piece } from './protocol.ts';
import type { Scope } from './settings.ts';

/** The titles that agents keep apart from their sessions. */
export class TitleIndexes {
  readonly #loaded = new Map<AgentId, { version: string; titles: Map<string, string> }>();

  titleOf({ session, chat }: Piece): string | undefined {
    return this.#loaded.get(session.agent)?.titles.get(chat.sessionId ?? '');
  }

  /** Reads an agent's index if it has changed, and renames the chats that are here. */
  async refresh(writer: Writer, parser: ParserHandle, { agent, roots }: Scope): Promise<void> {
    const address = agents[agent].titleIndex?.address;
    if (!address) return;
    const files = roots.flatMap((root) => describeFile(path.join(root, address)) ?? []);
    const version = JSON.stringify(files);
    if (files.length === 0 || version === this.#loaded.get(agent)?.version) return;
    const titles = await parser.call('titles', { agent, roots });
    this.#loaded.set(agent, { version, titles });
    await writer.importPauses.lifted();
    rename(writer, agent, titles);
  }
}

function rename({ db, write }: Writer, source: AgentId, titles: Map<string, string>): void {
  const cleaner = currentCleaner(db);
  const chats = db.all<{ id: string; sessionId: string; stored: string | null }>(
    'SELECT id, session_id AS sessionId, agent_title AS stored FROM chats WHERE source = ?',
    source,
  );
  const arrivals = chats.flatMap(({ id, sessionId, stored }) => {
    const title = titles.get(sessionId);
    const agentTitle = title && title !== stored ? cleaner.title(title) : undefined;
    return agentTitle && agentTitle !== stored
      ? [{ chat: { id, source, sessionId, agentTitle }, messages: [] }]
      : [];
  });
  if (arrivals.length > 0) write(() => storeArrivals(db, arrivals));
}
