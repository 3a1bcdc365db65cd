import os from 'node:os';
import { workerData } from 'node:worker_threads';
import { agents } from '../../agents/registry.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { createParser } from './parser/parser.ts';

const { background } = workerData as { background: boolean };
// Only on Linux does this affect one thread. Elsewhere it would slow the whole app.
if (background && process.platform === 'linux') os.setPriority(os.constants.priority.PRIORITY_LOW);

linkToParent(createParser(agents));
