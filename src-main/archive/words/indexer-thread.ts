import { workerData } from 'node:worker_threads';
import { linkToParent } from '../../platform/threads/link.ts';
import { indexWork } from './index-work.ts';

const { file, key } = workerData as { file: string; key: Uint8Array };

linkToParent(indexWork(file, key));
