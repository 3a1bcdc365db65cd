import type { TraceFormat } from '../json-lines/format.ts';
import { asObject, asString, outputText, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import type { Trace } from '../sessions.ts';
import { resultOfOutput } from './results.ts';
import { stepsOfCall } from './tools.ts';

const OUR_TOOLS = 'mcp__afterword__';

export const codexTraces: TraceFormat = {
  mayBeIn: (line) => /"type":"(?:compacted|[a-z_]+_call_output)"/.test(line.peek(0, 160)),
  find: tracesIn,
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
  if (!stepsOfCall(item)?.length) return [];
  const [name, input] = [nameOf(item), inputOf(item)];
  const toAfterword = name.startsWith(OUR_TOOLS) || JSON.stringify(input).includes(`tools.${OUR_TOOLS}`);
  return [{ kind: 'call', callId, name, input, toAfterword }];
}

function nameOf({ name, namespace }: JsonObject): string {
  return [asString(namespace)?.replace(/__$/, ''), asString(name) ?? 'shell'].filter(Boolean).join('__');
}

function inputOf({ arguments: json, input, action }: JsonObject): JsonObject {
  const text = asString(json ?? input);
  if (text === undefined) return asObject(action);
  return (json === text && parseObject(text)) || { input: text };
}

function resultOf(item: JsonObject): { text: string; failed: boolean } {
  const { outcome, output } = resultOfOutput(item);
  const text = outputText(item.output);
  return {
    text: text.startsWith('{"output":') ? (output?.() ?? text) : text,
    failed: (outcome ?? 'ok') !== 'ok',
  };
}
