import type { Input } from '#shared/api/index.ts';
import type { AgentId } from '#shared/model.ts';
import { isAgent } from '#shared/model.ts';
import { chatSummary, findChat } from '../../archive/chats/rows.ts';
import type { Writer } from '../contract/feature.ts';
import { endSilence } from '../import/sources.ts';
import { isNear } from './nearby.ts';

/** Import holds an unfinished turn back. But that is the very turn that someone who changes agents wants finished. */
export async function catchUp({ db, write, callAs }: Writer, what: Input<'handoff.catchUp'>): Promise<void> {
  const call = callAs('host');
  const read = (agent: AgentId, sessionId: string) => call('import.session', { agent, sessionId });
  const waiting = () =>
    db.all<{ agent: AgentId; id: string; folder: string | null }>(
      'SELECT agent, session_id AS id, folder FROM sources WHERE due_at > 0 AND failures = 0',
    );

  async function caughtUp() {
    if ('folder' in what) {
      await call('import.run', {});
      const near = isNear(db, what.folder);
      return waiting().filter(({ folder }) => folder !== null && near(folder));
    }
    const { source, sessionId } = chatSummary(db, findChat(db, what.chat).key);
    if (isAgent(source) && sessionId) await read(source, sessionId);
    return waiting().filter(({ agent, id }) => agent === source && id === sessionId);
  }

  for (const session of await caughtUp()) {
    write(() => endSilence(db, session));
    await read(session.agent, session.id);
  }
}
