import { workerData } from 'node:worker_threads';
import type { HandoffRequest } from '#shared/api/handoff.ts';
import { logged } from '../host/feature.ts';
import type { ThreadData } from '../host/workspace.ts';
import { linkToParent } from '../threads/link.ts';
import { openForReading } from '../workspace/database.ts';
import { carryOn, preview } from './continuation.ts';

const { paths, key } = workerData as ThreadData;
const db = openForReading(paths.database, key);

const methods = {
  preview: (request: HandoffRequest) => logged('handoff.preview', () => preview(db, request)),
  carryOn: (request: HandoffRequest) => logged('handoff.continue', () => carryOn(db, request)),
};
export type ConverterMethods = typeof methods;

linkToParent(methods);
