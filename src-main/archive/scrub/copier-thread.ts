import { workerData } from 'node:worker_threads';
import { copyToDraft } from '../../platform/database/afresh.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { copyRemaining } from '../vectors/remains.ts';
import { writeLedger } from './ledger.ts';

const { file, key } = workerData as { file: string; key: Uint8Array };

const methods = {
  ledger: () => writeLedger(file, key),
  copy: () => copyToDraft(file, key),
  vectors: () => copyRemaining(file, key),
};
export type CopierMethods = typeof methods;

linkToParent(methods);
