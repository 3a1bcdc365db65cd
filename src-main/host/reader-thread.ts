import { workerData } from 'node:worker_threads';
import { assistantReader } from '../assistant/reader.ts';
import { backupReader } from '../backup/reader.ts';
import { chatReader } from '../chats/reader.ts';
import { erasureReader } from '../erasure/reader.ts';
import { handoffReader } from '../handoff/reader.ts';
import { importReader } from '../import/reader.ts';
import { noteReader } from '../notes/reader.ts';
import { projectReader } from '../projects/reader.ts';
import { recallReader } from '../recall/reader.ts';
import { searchReader } from '../search/reader.ts';
import { secretReader } from '../secrets/reader.ts';
import { syncReader } from '../sync/reader.ts';
import { linkToParent } from '../threads/link.ts';
import { openForReading } from '../workspace/database.ts';
import { combine, logged } from './feature.ts';
import type { CheckedCall } from './feature.ts';
import type { ReaderMethods } from './reader-pool.ts';
import type { ThreadData } from './workspace.ts';

const FEATURES = [
  chatReader,
  projectReader,
  importReader,
  noteReader,
  searchReader,
  erasureReader,
  secretReader,
  recallReader,
  handoffReader,
  syncReader,
  assistantReader,
  backupReader,
];

function open() {
  const { paths, key } = workerData as ThreadData;
  const db = openForReading(paths.database, key);
  const features = combine(FEATURES.map((feature) => feature({ db, paths })));
  return (call: CheckedCall) => db.transaction(() => features.run(call));
}

// Opened by the first call: until then the writer may still be creating the tables.
let run: ReturnType<typeof open> | undefined;

linkToParent({
  ready() {},
  run: (call) => logged(call.name, () => (run ??= open())(call)),
} satisfies ReaderMethods);
