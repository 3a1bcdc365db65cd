import type { AgentHealth, importOperations, ImportReport } from '#shared/api/import.ts';
import { AGENT_IDS } from '#shared/model.ts';
import { countFromNow } from '../../archive/chats/added.ts';
import type { Feature, Writer } from '../contract/feature.ts';
import { rootMeantBy } from './added-folders.ts';
import { sessionCounter } from './counts.ts';
import { healthOf } from './health.ts';
import { Importer } from './importer.ts';
import { LiveImport } from './live.ts';
import type { SessionKey } from './protocol.ts';
import { addFolder, configure, enabledAgents, removeFolder } from './settings.ts';
import { problemsIn } from './sources.ts';

// Screens ask again after every change, and the answer takes a look at every session.
const BUSY_HEALTH_STAYS_FRESH_MS = 2_000;

export function importWriter(writer: Writer): Feature<typeof importOperations, 'writer'> {
  const { db, write, untilFindable } = writer;
  const importer = new Importer(writer);
  const countSessions = sessionCounter(db);
  let lastHealth: { answer: AgentHealth[]; at: number } | undefined;
  let live: LiveImport | undefined;

  async function changeSettings(change: () => void): Promise<void> {
    write(change);
    lastHealth = undefined;
    if (!live) return;
    const stopping = [live.stop(), importer.abandon()];
    live = new LiveImport(db, importer, Promise.all(stopping));
    await Promise.all(stopping);
  }

  async function health(): Promise<AgentHealth[]> {
    if (!live || enabledAgents(db).some((agent) => !importer.onDisk.has(agent))) await importer.scan('new');
    if (lastHealth && importer.status.waiting > 1 && lastHealth.at > Date.now() - BUSY_HEALTH_STAYS_FRESH_MS)
      return lastHealth.answer;
    const answer = AGENT_IDS.map((agent) => healthOf(db, agent, importer.onDisk.get(agent)));
    for (const { id, problems } of answer) problems.unshift(...(live?.problemsOf(id) ?? []));
    lastHealth = { answer, at: Date.now() };
    return answer;
  }

  async function run({ recheck, dryRun }: { recheck: boolean; dryRun: boolean }): Promise<ImportReport> {
    const began = Date.now();
    const countAdded = countFromNow(db);
    const thoroughness = recheck ? 'again' : 'retry';
    const sessions = dryRun
      ? (await importer.scan(thoroughness)).map(({ session }) => session)
      : await importer.pass(thoroughness);
    // Closing would do this next. Now the indexer is still at work, and it costs no waiting.
    if (!live) db.connection.pragma('wal_checkpoint(PASSIVE)');
    lastHealth = undefined;
    const added = countAdded();
    const troubled = db.all<SessionKey & { problems: string }>(
      'SELECT agent, session_id AS id, problems FROM sources WHERE problems NOT NULL AND read_at >= ?',
      began,
    );
    return {
      sessions: sessions.map(({ agent, paths }) => ({ agent, file: paths.at(-1) ?? '' })),
      newChats: added.chats,
      newMessages: added.messages,
      problems: [
        ...enabledAgents(db).flatMap((agent) => importer.onDisk.get(agent)?.problems ?? []),
        ...troubled.flatMap((row) =>
          problemsIn(row, importer.onDisk.get(row.agent)?.sessions.get(row.id)?.paths.at(-1)),
        ),
      ],
    };
  }

  return {
    handlers: {
      'agents.configure': (change) => changeSettings(() => configure(db, change)),
      async 'agents.addFolder'({ agent, folder }) {
        const root = rootMeantBy(agent, folder);
        await changeSettings(() => addFolder(db, agent, root.folder));
        return root;
      },
      'agents.removeFolder': ({ agent, folder }) => changeSettings(() => removeFolder(db, agent, folder)),
      'agents.count': ({ agent }) => countSessions(agent),
      // These may store nothing themselves, when the watcher has done so just before.
      'import.run': (options) => run(options).finally(untilFindable),
      'import.session': ({ agent, sessionId, file, withOpenTurn }) =>
        importer.readNow(agent, sessionId, file, withOpenTurn ? 'open' : 'new').finally(untilFindable),
      'import.status': () => importer.status,
      'import.health': health,
    },
    start() {
      importer.work.resident = true;
      live = new LiveImport(db, importer, writer.headStart);
    },
    async stop() {
      await Promise.all([live?.stop(), importer.stop()]);
    },
  };
}
