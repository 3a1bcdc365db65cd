import os from 'node:os';
import { workerData } from 'node:worker_threads';
import { findSessions } from '../../agents/discovery.ts';
import { agents } from '../../agents/registry.ts';
import { linkToParent } from '../../platform/threads/link.ts';
import { JobList } from './parser/job-list.ts';
import { findSwept, readTitles, rescuePrompts } from './parser/side-files.ts';
import { countSessions } from './parser/survey.ts';
import type { ParserMethods } from './protocol.ts';

const { background } = workerData as { background: boolean };
// Only on Linux does this affect one thread. Elsewhere it would slow the whole app.
if (background && process.platform === 'linux') os.setPriority(os.constants.priority.PRIORITY_LOW);

const jobList = new JobList();

linkToParent({
  scan: ({ agent, roots, under }) => findSessions(agents[agent], roots, under),
  read: ({ jobs, rules }) => jobList.read(jobs, rules),
  titles: readTitles,
  count: countSessions,
  swept: findSwept,
  rescue: rescuePrompts,
} satisfies ParserMethods);
