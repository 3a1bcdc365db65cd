import { workerData } from 'node:worker_threads';
import type { HandoffRequest } from '#shared/api/handoff.ts';
import { openForReading } from '../../platform/database/database.ts';
import type { ThreadData } from '../../platform/host/workspace.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { logged } from '../contract/feature.ts';
import { carryOn, preview } from './continuation.ts';

const { paths, key } = workerData as ThreadData;
const db = openForReading(paths.database, key);

const methods = {
  preview: (request: HandoffRequest) => logged('handoff.preview', () => preview(db, request)),
  carryOn: (request: HandoffRequest) => logged('handoff.continue', () => carryOn(db, request)),
};
export type ConverterMethods = typeof methods;

linkToParent(methods);
