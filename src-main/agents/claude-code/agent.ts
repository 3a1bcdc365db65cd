import path from 'node:path';
import type { Agent, SessionFile, SessionOpener, SessionPlan } from '../agent.ts';
import { claudeContinuing } from './continuing.ts';
import { claudeMemory } from './memory.ts';
import { promptLog } from './prompt-log.ts';
import { ClaudeReader } from './reader.ts';
import type { ClaudeState } from './reader.ts';
import { claudeFormat } from './records.ts';
import type { ClaudeRecord } from './records.ts';
import { claudeSharing } from './sharing.ts';
import { mayBeTitledElsewhere, summariesIn } from './summaries.ts';

export const claudeCode: Agent = {
  id: 'claude-code',
  parserVersion: 1,
  defaultRoot: ({ env, home }) => path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude')),
  sessionFolders: /^projects(?:\/[^/]+)?$/,
  memoryFolders: /^projects\/[^/]+\/memory(?:\/[^./][^/]*){0,3}$/,
  sessionIdOf: (address) => /^projects\/[^/]+\/(?!agent-|\.)([^/]+)\.jsonl$/i.exec(address)?.[1],
  openSessions,
  promptLog,
  memory: claudeMemory,
  sharing: claudeSharing,
  continuing: claudeContinuing,
};

function openSessions(): SessionOpener {
  const summariesByFolder = new Map<string, Map<string, string>>();

  function summariesFor(files: SessionFile[]): Map<string, string> {
    const old = files.find((file) => mayBeTitledElsewhere(file.path));
    if (!old) return new Map();
    const folder = path.dirname(old.path);
    const summaries = summariesByFolder.get(folder) ?? summariesIn(folder);
    summariesByFolder.set(folder, summaries);
    return summaries;
  }

  return async ({ id, files }): Promise<SessionPlan<ClaudeRecord, ClaudeState>> => ({
    format: claudeFormat,
    // Of several copies, the longest is the one that went on.
    parts: files.toSorted((a, b) => a.size - b.size),
    createReader: (transcript, state) =>
      new ClaudeReader(id, transcript, state ? new Map() : summariesFor(files), state),
  });
}
