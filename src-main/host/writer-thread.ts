import { workerData } from 'node:worker_threads';
import { assistantWriter } from '../assistant/writer.ts';
import { backupWriter } from '../backup/writer.ts';
import { chatWriter } from '../chats/writer.ts';
import { erasureWriter } from '../erasure/writer.ts';
import { handoffWriter } from '../handoff/writer.ts';
import { importWriter } from '../import/writer.ts';
import { noteWriter } from '../notes/writer.ts';
import { phoneWriter } from '../phone/writer.ts';
import { projectWriter } from '../projects/writer.ts';
import { recallWriter } from '../recall/writer.ts';
import { searchWriter } from '../search/writer.ts';
import { secretWriter } from '../secrets/writer.ts';
import { securityWriter } from '../security/writer.ts';
import { syncWriter } from '../sync/writer.ts';
import { linkToParent } from '../threads/link.ts';
import { logFailure } from '../workspace/log.ts';
import { combine, logged } from './feature.ts';
import { openWriter } from './open-writer.ts';
import type { HostMethods, ThreadData, WriterMethods } from './workspace.ts';

const FEATURES = [
  chatWriter,
  projectWriter,
  importWriter,
  noteWriter,
  searchWriter,
  erasureWriter,
  secretWriter,
  securityWriter,
  backupWriter,
  recallWriter,
  handoffWriter,
  syncWriter,
  phoneWriter,
  assistantWriter,
];

let features = combine([]);
let close = () => {};

const host = linkToParent<HostMethods>({
  open() {
    const writer = openWriter(workerData as ThreadData, host);
    close = () => writer.db.close();
    features = combine(FEATURES.map((feature) => feature(writer)));
  },
  start: () => features.start(),
  run: (call) => logged(call.name, () => features.run(call)),
  async stop() {
    await features.stop();
    close();
  },
} satisfies WriterMethods);

// One feature's failed background job must not stop the others from writing.
process.on('unhandledRejection', (error) => logFailure('background work', error));
