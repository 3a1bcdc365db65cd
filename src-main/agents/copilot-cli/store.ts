import path from 'node:path';
import type { SessionPlan } from '../json-lines/format.ts';
import { readingJsonLines } from '../json-lines/store.ts';
import { outputsIn } from '../json-lines/subagents.ts';
import { asObject } from '../reading/json.ts';
import { SessionFiles } from '../reading/session-files.ts';
import type { FileLayout } from '../reading/session-files.ts';
import type { Session, SessionStore } from '../sessions.ts';
import { CopilotReader } from './reader.ts';
import type { CopilotState } from './reader.ts';
import { copilotFormat, isSubagents } from './records.ts';
import type { CopilotRecord } from './records.ts';
import { copilotTraces, tracesIn } from './traces.ts';
import { firstFolderOf, titleOf } from './workspace.ts';

export const layout: FileLayout = {
  folders: /^session-state(?:\/[^/]+)?$/,
  // A rename writes no event, so the file that holds the name counts towards the session's version.
  sessionIdOf: (address) => /^session-state\/([^/]+)\/(?:events\.jsonl|workspace\.yaml)$/.exec(address)?.[1],
};

const isEvents = (file: string) => path.basename(file) === 'events.jsonl';

export function openStore(roots: string[]): SessionStore {
  const files = new SessionFiles(layout, roots);
  return {
    list(changed) {
      const { sessions, problems } = files.list(changed);
      const begun = sessions.filter(({ paths }) => paths.some(isEvents));
      return { sessions: begun.map((each) => ({ ...each, paths: each.paths.filter(isEvents) })), problems };
    },
    ...readingJsonLines(planFor),
    subagentOutput: ({ paths }) =>
      outputsIn(paths, '"tool.execution_complete"', (record) =>
        isSubagents(record) ? tracesIn(record.type, asObject(record.data)) : [],
      ),
  };
}

async function planFor({ id, paths }: Session): Promise<SessionPlan<CopilotRecord, CopilotState>> {
  // Of several copies only the newest counts, since an older one may hold turns that were rewound.
  const events = paths.at(-1) ?? '';
  const folder = await firstFolderOf(events);
  return {
    facts: await titleOf(events),
    format: copilotFormat,
    traces: copilotTraces,
    parts: [{ path: events }],
    createReader(transcript, { resumed }) {
      if (!resumed) transcript.moveTo(folder);
      return new CopilotReader({ id, events }, transcript, resumed);
    },
  };
}
