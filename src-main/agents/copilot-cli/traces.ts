import type { TraceFormat } from '../json-lines/format.ts';
import { asObject, asString } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import type { Trace } from '../sessions.ts';
import { readsPaste } from './pastes.ts';
import { isSubagents } from './records.ts';
import { callsOf, resultOf } from './tools.ts';

export const copilotTraces: TraceFormat = {
  mayBeIn: () => false,
  find: (record) => (isSubagents(record) ? [] : tracesIn(record.type, asObject(record.data))),
};

export function tracesIn(type: unknown, data: JsonObject): Trace[] {
  if (type === 'session.compaction_complete' && data.success === true)
    return [{ kind: 'summary', text: asString(data.summaryContent) ?? '' }];
  const callId = asString(data.toolCallId);
  if (!callId) return [];
  if (type === 'tool.execution_complete') {
    const { outcome, output } = resultOf(data);
    return [{ kind: 'result', callId, text: output(), failed: outcome !== 'ok' }];
  }
  if (type !== 'tool.execution_start' || callsOf(data).length === 0 || readsPaste(data.arguments)) return [];
  const name = asString(data.toolName) ?? 'tool';
  const input = typeof data.arguments === 'string' ? { input: data.arguments } : asObject(data.arguments);
  return [{ kind: 'call', callId, name, input, toAfterword: data.mcpServerName === 'afterword' }];
}
