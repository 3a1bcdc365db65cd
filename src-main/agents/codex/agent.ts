import fs from 'node:fs';
import path from 'node:path';
import { chatIdOf } from '../../chats/arrival.ts';
import type { Agent, SessionOpener, SessionPlan } from '../agent.ts';
import { findSessions } from '../discovery.ts';
import { asList, asObject, asString, parseObject } from '../reading/json.ts';
import { codexContinuing } from './continuing.ts';
import { codexMemory } from './memory.ts';
import { CodexReader } from './reader.ts';
import type { CodexState } from './reader.ts';
import { codexFormat } from './records.ts';
import type { CodexRecord } from './records.ts';
import { basesOf, byRollout, idsInName, ownRollouts } from './rollouts.ts';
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
      typeof id === 'string' && typeof title === 'string'
        ? { sessionId: id.toLowerCase(), title }
        : undefined,
  },
  memory: codexMemory,
  sharing: codexSharing,
  continuing: codexContinuing,
};

function openSessions(roots: string[]): SessionOpener {
  let rollouts: Map<string, string> | undefined;
  let originals: Map<string, string> | undefined;

  function findRollout(id: string): string | undefined {
    rollouts ??= byRollout(findSessions(codex, roots).sessions.flatMap(({ files }) => files));
    return rollouts.get(id.toLowerCase());
  }

  return async ({ id, files }): Promise<SessionPlan<CodexRecord, CodexState>> => {
    const own = ownRollouts(id, files);
    const bases = await basesOf(own[0] ?? '', findRollout);
    const findOriginal = () => (originals ??= new Map(roots.flatMap(readImportLedger))).get(id);
    return {
      format: codexFormat,
      parts: [...bases.parts, ...own.map((file) => ({ path: file }))],
      createReader: (transcript, state) =>
        new CodexReader({ id, baseIsMissing: !bases.complete, findOriginal }, transcript, state),
    };
  };
}

/** For each thread that `/import` made, the chat that it copied. */
function readImportLedger(root: string): [threadId: string, chatId: string][] {
  const file = path.join(root, 'external_agent_session_imports.json');
  const ledger = fs.existsSync(file) ? parseObject(fs.readFileSync(file, 'utf8').trim()) : undefined;
  return asList(ledger?.records).flatMap((record): [string, string][] => {
    const { source_path: source, imported_thread_id: thread } = asObject(record);
    const sessionId = /([^\\/]+)\.jsonl$/.exec(asString(source) ?? '')?.[1];
    return sessionId && typeof thread === 'string' ? [[thread, chatIdOf('claude-code', sessionId)]] : [];
  });
}
