import fs from 'node:fs';
import path from 'node:path';
import { chatIdOf } from '../../text/messages/arrival.ts';
import type { Agent, SessionOpener, SessionPlan } from '../agent.ts';
import { findSessions } from '../discovery.ts';
import { asList, asObject, asString, parseObject } from '../reading/json.ts';
import { codexContinuing } from './continuing.ts';
import { codexMemory } from './memory.ts';
import { CodexReader } from './reader.ts';
import type { CodexState } from './reader.ts';
import { codexFormat } from './records.ts';
import type { CodexRecord } from './records.ts';
import { basesOf, byRollout, headerOf, idsInName, ownRollouts } from './rollouts.ts';
import { codexSharing } from './sharing.ts';

export const codex: Agent = {
  id: 'codex',
  parserVersion: 1,
  defaultRoot: ({ env, home }) => path.resolve(env.CODEX_HOME || path.join(home, '.codex')),
  sessionFolders: /^(?:archived_)?sessions(?:\/[^/]+){0,4}$/,
  memoryFolders: /^memories(?:_v2)?(?:\/skills(?:\/[^/]+)?)?$/,
  sessionIdOf: (address) =>
    /^(?:archived_)?sessions\//.test(address) ? idsInName(address)?.threadId : undefined,
  isSubagent: (firstLine) => /"source":\s*\{\s*"(?:subagent|internal)"/.test(firstLine),
  openSessions,
  titleIndex: {
    address: 'session_index.jsonl',
    entry: ({ id, thread_name: title }) =>
      typeof id === 'string' && typeof title === 'string' ? { sessionId: id, title } : undefined,
  },
  memory: codexMemory,
  sharing: codexSharing,
  continuing: codexContinuing,
};

// A fork that is in use needs its base at every turn, and finding one means a walk through all folders.
let knownRollouts = new Map<string, string>();

function openSessions(roots: string[]): SessionOpener {
  let hasWalked = false;

  function findRollout(id: string): string | undefined {
    if (!hasWalked && !fs.existsSync(knownRollouts.get(id) ?? '')) {
      knownRollouts = byRollout(findSessions(codex, roots).sessions.flatMap(({ files }) => files));
      hasWalked = true;
    }
    return knownRollouts.get(id);
  }

  return async (session): Promise<SessionPlan<CodexRecord, CodexState>> => {
    const own = ownRollouts(session.id, session.files);
    const header = await headerOf(own[0] ?? '');
    const id = header?.id ?? session.id;
    const bases = await basesOf(header?.isSubagent ? undefined : header, findRollout);
    const thread = {
      id,
      baseIsMissing: !bases.complete,
      findOriginal: (copy: string) => originalOf(copy, roots),
    };
    return {
      sessionId: id,
      format: codexFormat,
      parts: [...bases.parts, ...own.map((file) => ({ path: file }))],
      createReader: (transcript, state) => new CodexReader(thread, transcript, state),
    };
  };
}

/** The chat that `/import` copied into a thread, from Codex's ledger. */
function originalOf(threadId: string, roots: string[]): string | undefined {
  const source = roots
    .map((root) => path.join(root, 'external_agent_session_imports.json'))
    .filter((file) => fs.existsSync(file))
    .flatMap((file) => asList(parseObject(fs.readFileSync(file, 'utf8').trim())?.records).map(asObject))
    .findLast((record) => record.imported_thread_id === threadId)?.source_path;
  const sessionId = /([^\\/]+)\.jsonl$/.exec(asString(source) ?? '')?.[1];
  return sessionId && chatIdOf('claude-code', sessionId);
}
