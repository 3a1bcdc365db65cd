import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import type { HostRole } from '#shared/api/host.ts';
import { MeaningfulDb } from '../../archive/vectors/meaningful-db.ts';
import { logged } from '../../features/contract/feature.ts';
import { modelFor } from '../../features/meaning/querying.ts';
import type { ReaderHostMethods, ReaderMethods } from '../../platform/host/reader-pool.ts';
import type { ThreadData } from '../../platform/host/workspace.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { logFailure } from '../../platform/workspace/log.ts';
import { featuresOnDemand, topicOf, TOPICS } from './reader-features.ts';
import type { Topic } from './reader-features.ts';

/** What each kind of host is most often started for. It loads while the writer opens the workspace. */
const FIRST_TOPIC: Record<HostRole, Topic> = {
  app: 'chats',
  command: 'search',
  background: 'recall',
  serve: 'recall',
};
const REST_AFTER_MS = 1_000;

const { paths, key, role } = workerData as ThreadData;
// It connects at the first call: until then the writer may still be creating the tables.
const db: MeaningfulDb = new MeaningfulDb(
  paths.database,
  key,
  () => model(),
  () => void host('reportDamagedVectors').catch(() => {}),
);
const featureFor = featuresOnDemand({ db, paths });

const host = linkToParent<ReaderHostMethods>({
  ready() {},
  async run(call) {
    const feature = await logged(call.name, () => featureFor(topicOf(call.name)));
    return logged(call.name, () => db.transaction(() => feature.run(call)));
  },
  close: () => db.close(),
} satisfies ReaderMethods);
const model = modelFor(db, host);

/** A host that stays has all its code soon, so that no hook waits for it and no update takes it away. */
async function loadAhead(): Promise<void> {
  await featureFor(FIRST_TOPIC[role]);
  if (role === 'command') return;
  await sleep(REST_AFTER_MS);
  for (const topic of TOPICS) await featureFor(topic).then(() => nextTurn());
}
loadAhead().catch((error: unknown) => logFailure('loading a feature', error));
