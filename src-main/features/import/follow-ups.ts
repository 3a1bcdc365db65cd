import path from 'node:path';
import type { AgentId } from '#shared/model.ts';
import type { Session } from '../../agents/agent.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import { chatIdOf } from '../../text/messages/arrival.ts';
import { isSettled } from './inheritance.ts';
import type { OnDisk } from './on-disk.ts';
import { keyOf } from './protocol.ts';
import type { Piece } from './protocol.ts';
import type { Request } from './queue.ts';

/** Finds the sessions that must be read again because of what another one turned out to hold. */
export class FollowUps {
  /** Folders with a session that holds the titles of others. */
  readonly #titledFolders = new Map<string, AgentId>();
  /** Read since the queue was last empty, and so with those titles in sight. */
  readonly #fresh = new Set<string>();
  readonly #tried = new Set<string>();

  note(pieces: Piece[]): void {
    for (const { session, ending } of pieces) {
      this.#fresh.add(keyOf(session));
      if (!ending?.titlesOthers) continue;
      for (const file of session.files) this.#titledFolders.set(path.dirname(file.path), session.agent);
    }
  }

  take(db: ReadDb, onDisk: OnDisk): Request[] {
    const sessions = [...this.#heirs(db, onDisk), ...this.#untitled(db, onDisk)];
    this.#titledFolders.clear();
    for (const session of sessions) this.#fresh.add(keyOf(session));
    if (sessions.length === 0) this.#fresh.clear();
    return sessions.map((session) => ({ session, thoroughness: 'again', urgent: false }));
  }

  /** Those that inherit from a chat which has arrived since. */
  #heirs(db: ReadDb, onDisk: OnDisk): Session[] {
    const rows = db.all<{ agent: AgentId; id: string }>(
      `SELECT agent, session_id AS id FROM sources WHERE awaits NOT NULL AND ${isSettled('sources.awaits')}`,
    );
    const heirs = rows
      .filter((row) => !this.#tried.has(keyOf(row)))
      .flatMap(({ agent, id }) => onDisk.lookAgain(agent, id) ?? []);
    for (const heir of heirs) this.#tried.add(keyOf(heir));
    return heirs;
  }

  #untitled(db: ReadDb, onDisk: OnDisk): Session[] {
    return [...this.#titledFolders].flatMap(([folder, agent]) =>
      [...(onDisk.of(agent)?.sessions.values() ?? [])].filter(
        (session) =>
          session.files.some((file) => path.dirname(file.path) === folder) &&
          !this.#fresh.has(keyOf(session)) &&
          db.value('SELECT 1 FROM chats WHERE id = ? AND agent_title IS NULL', chatIdOf(agent, session.id)),
      ),
    );
  }
}
