import { agents } from '../../agents/registry.ts';
import type { Session, SessionStore } from '../../agents/sessions.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { SessionKey } from './protocol.ts';
import { foldersOf } from './settings.ts';

export interface SessionOnDisk {
  session: Session;
  store: SessionStore;
  roots: string[];
}

/** Looks through all of the agent's folders, as the session may have been moved or packed since it was read. */
export function sessionOnDisk(db: ReadDb, { agent, id }: SessionKey): SessionOnDisk | undefined {
  const roots = foldersOf(db, agent);
  const store = agents[agent].open(roots);
  const session = store.list().sessions.find((listed) => listed.id === id);
  return session && { session, store, roots };
}
