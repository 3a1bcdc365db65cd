import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'smol-toml';
import { AfterwordError } from '#shared/errors.ts';
import { vendorId } from '../continuing.ts';
import type { NewSession, SessionFiles, ToolCall, Utterance } from '../continuing.ts';
import { asObject, asString } from '../reading/json.ts';
import { TITLE_INDEX } from './titles.ts';

/** In the legacy dialect, which every version resumes. The model gets only items, and the screen only events. */
export function composeSession(session: NewSession, root: string): SessionFiles {
  const { id, now, summary } = session;
  const timestamp = now.toISOString();
  const header = {
    id,
    timestamp,
    cwd: session.folder,
    originator: 'afterword',
    cli_version: '0.0.0',
    source: 'cli',
    model_provider: providerOf(root),
  };
  const compaction = summary && { message: summary, replacement_history: [message('user', summary)] };
  const records = [
    { type: 'session_meta', payload: header },
    ...(compaction ? [{ type: 'compacted', payload: compaction }] : []),
    item(message('user', session.note)),
    ...turnsOf(session.history).flatMap((turn, index) => recordsOfTurn(turn, `${session.mark}-${index}`)),
  ];
  return {
    session: { address: addressOf(id, now), records: records.map((record) => ({ timestamp, ...record })) },
    index: {
      address: TITLE_INDEX,
      record: { id, thread_name: session.title, updated_at: timestamp },
    },
  };
}

/** Codex refuses to resume a thread of any provider but the configured one. */
function providerOf(root: string): string {
  const file = path.join(root, 'config.toml');
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : '';
  try {
    const config = parse(text);
    const profile = asObject(asObject(config.profiles)[asString(config.profile) ?? '']);
    return asString(profile.model_provider ?? config.model_provider) ?? 'openai';
  } catch {
    // The parser's message quotes the file, which may hold keys.
    throw new AfterwordError('failed', `${file} is not valid TOML. Put it right, then try again.`);
  }
}

/** In local time, as Codex names its own. */
function addressOf(id: string, now: Date): string {
  const local = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const day = local.slice(0, 10).replaceAll('-', '/');
  return `sessions/${day}/rollout-${local.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`;
}

function turnsOf(history: Utterance[]): Utterance[][] {
  const starts = history.flatMap(({ role }, index) => (index === 0 || role === 'user' ? [index] : []));
  return starts.map((start, index) => history.slice(start, starts[index + 1]));
}

function recordsOfTurn(turn: Utterance[], turnId: string): object[] {
  const last = turn.at(-1);
  const answer = last?.role === 'assistant' ? last.text : null;
  return [
    event({ type: 'task_started', turn_id: turnId, started_at: Math.floor((turn[0]?.at ?? 0) / 1000) }),
    ...turn.flatMap(recordsOf),
    event({ type: 'task_complete', turn_id: turnId, last_agent_message: answer }),
  ];
}

function recordsOf(utterance: Utterance): object[] {
  if (utterance.role === 'tools') return itemsOfCall(utterance.call).map(item);
  const { role, text } = utterance;
  return [
    item(message(role, text)),
    event({ type: role === 'user' ? 'user_message' : 'agent_message', message: text }),
  ];
}

const TOOLS_THAT_TAKE_TEXT = new Set(['exec', 'apply_patch']);

function itemsOfCall({ name, input, result, failed }: ToolCall): object[] {
  const text = TOOLS_THAT_TAKE_TEXT.has(name) ? asString(input.input) : undefined;
  const call =
    text === undefined
      ? { type: 'function_call', name, arguments: JSON.stringify(input) }
      : { type: 'custom_tool_call', name, input: text };
  const callId = vendorId('call');
  return [
    { ...call, call_id: callId },
    { type: `${call.type}_output`, call_id: callId, output: failed ? `[Failed]\n${result}` : result },
  ];
}

function message(role: 'user' | 'assistant', text: string): object {
  return { type: 'message', role, content: [{ type: role === 'user' ? 'input_text' : 'output_text', text }] };
}

const item = (payload: object) => ({ type: 'response_item', payload });
const event = (payload: object) => ({ type: 'event_msg', payload });
