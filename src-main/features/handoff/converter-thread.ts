import { workerData } from 'node:worker_threads';
import type { HandoffRequest, WrittenQuery } from '#shared/api/handoff.ts';
import type { Input } from '#shared/api/index.ts';
import { ArchiveDb } from '../../archive/schema/migrate.ts';
import type { ThreadData } from '../../platform/host/workspace.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { logged } from '../contract/feature.ts';
import { carryOn, preview } from './continuation.ts';
import { writtenFilesHolding } from './written/holding.ts';
import { removeWrittenFiles } from './written/removing.ts';

const { paths, key } = workerData as ThreadData;
const db = new ArchiveDb(paths.database, key);

const methods = {
  preview: (request: HandoffRequest) => logged('handoff.preview', () => preview(db, request)),
  carryOn: (request: HandoffRequest) => logged('handoff.continue', () => carryOn(db, request)),
  writtenFiles: (query: WrittenQuery) => logged('handoff.writtenFiles', () => writtenFilesHolding(db, query)),
  removeWritten: ({ files }: Input<'handoff.removeWritten'>) =>
    logged('handoff.removeWritten', () => removeWrittenFiles(db, files)),
};
export type ConverterMethods = typeof methods;

linkToParent(methods);
