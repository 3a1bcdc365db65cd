import type { Continuing, Trace } from '../continuing.ts';
import { outputText } from '../continuing.ts';
import { readCopyMark } from '../copy-mark.ts';
import { asObject, asString, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import { stepsOfCall } from './tools.ts';

export const codexContinuing: Continuing = {
  program: 'codex',
  installCommand: 'npm install -g @openai/codex',
  resumeArguments: (sessionId) => ['resume', sessionId],
  authorOf({ payload }) {
    const { type, turn_id: turn } = asObject(payload);
    return readCopyMark(turn) ?? (type === 'task_started' || type === 'user_message' ? 'user' : undefined);
  },
  isSummary: (record) => record.type === 'compacted',
  canResume: (address) => address.startsWith('sessions/'),
  mayHoldTraces: (line) => /"type":"(?:compacted|[a-z_]+_call_output)"/.test(line.peek(0, 160)),
  tracesIn,
  compose: async (session, root) => (await import('./new-session.ts')).composeSession(session, root),
};

function tracesIn(record: JsonObject): Trace[] {
  // The oldest files have no envelope.
  const item = 'payload' in record ? asObject(record.payload) : record;
  // A summary that the server made is encrypted, and its message is empty.
  if (record.type === 'compacted') return [{ kind: 'summary', text: asString(item.message) ?? '' }];
  const callId = asString(item.call_id);
  if (!callId || record.type === 'event_msg') return [];
  if (asString(item.type)?.endsWith('_call_output')) return [{ kind: 'result', callId, ...resultOf(item) }];
  // A call with no steps only speaks to the user, and comes again as a remark.
  return stepsOfCall(item)?.length
    ? [{ kind: 'call', callId, name: nameOf(item), input: inputOf(item) }]
    : [];
}

function nameOf({ name, namespace }: JsonObject): string {
  return [asString(namespace)?.replace(/__$/, ''), asString(name) ?? 'shell'].filter(Boolean).join('__');
}

function inputOf({ arguments: json, input, action }: JsonObject): JsonObject {
  const text = asString(json ?? input);
  if (text === undefined) return asObject(action);
  return (json === text && parseObject(text)) || { input: text };
}

function resultOf({ output }: JsonObject): { text: string; failed: boolean } {
  const text = outputText(output);
  const wrapped = text.startsWith('{"output":') ? parseObject(text) : undefined;
  return { text: asString(wrapped?.output) ?? text, failed: Boolean(asObject(wrapped?.metadata).exit_code) };
}
