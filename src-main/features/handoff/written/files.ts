// The sessions that `continue` wrote. They are known by their mark alone, as the first release kept no list.
import fs from 'node:fs';
import { AGENT_IDS } from '#shared/model.ts';
import type { AgentId } from '#shared/model.ts';
import { chunksOf } from '../../../agents/reading/chunks.ts';
import { parseObject } from '../../../agents/reading/json.ts';
import type { JsonObject } from '../../../agents/reading/json.ts';
import { agents } from '../../../agents/registry.ts';
import type { Inheritance } from '../../../agents/sessions.ts';
import type { ReadDb } from '../../../platform/database/database.ts';
import { linesOf } from '../../../platform/files/lines.ts';
import { rootsWrittenTo } from './roots.ts';

/** Ours begin with a header, a summary and a note at most. */
const RECORDS_BEFORE_MARK = 20;

export interface MarkedFile {
  agent: AgentId;
  sessionId: string;
  path: string;
  size: number;
  /** The chat that it was made from. */
  origin: Inheritance;
}

export async function* markedFiles(db: ReadDb): AsyncGenerator<MarkedFile> {
  // One of ours that became a chat has a parent, which saves opening nearly every file.
  const foreign = new Set(db.column<string>('SELECT session_id FROM chats WHERE parent_id IS NULL'));
  for (const agent of AGENT_IDS.filter((id) => agents[id].continuing.authorOf)) {
    for (const { id, paths } of agents[agent].open(rootsWrittenTo(db, agent)).list().sessions) {
      for (const path of foreign.has(id) ? [] : paths) {
        // What cannot be read cannot be shown to be ours.
        const found = await markOf(agent, path).catch(() => undefined);
        if (found) yield { agent, sessionId: id, path, ...found };
      }
    }
  }
}

async function markOf(agent: AgentId, path: string) {
  const { size } = fs.statSync(path);
  let passed = 0;
  for await (const record of recordsOf(path)) {
    const author = agents[agent].continuing.authorOf?.(record);
    if (author === 'user' || ++passed > RECORDS_BEFORE_MARK) break;
    if (author) return { origin: author, size };
  }
  return undefined;
}

export async function* recordsOf(path: string): AsyncGenerator<JsonObject> {
  for await (const line of linesOf(chunksOf(path), { strict: false })) {
    const record = parseObject(line);
    if (record) yield record;
  }
}
