import type { TraceFormat } from '../json-lines/format.ts';
import { asList, asObject, asString, outputText } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import type { Trace } from '../sessions.ts';

export const claudeTraces: TraceFormat = {
  mayBeIn: (line) => /^\{"parentUuid":[^{]*\{"role":"user"/.test(line.peek(0, 320)),
  find: tracesIn,
};

function tracesIn({ type, isSidechain, isCompactSummary, compactMetadata, message }: JsonObject): Trace[] {
  if (isSidechain === true) return [];
  if (compactMetadata) {
    const { uuids } = asObject(asObject(compactMetadata).preservedMessages);
    return [{ kind: 'kept', ids: asList(uuids).flatMap((uuid) => asString(uuid) ?? []) }];
  }
  if (type !== 'user' && type !== 'assistant') return [];
  const { content } = asObject(message);
  if (isCompactSummary) return [{ kind: 'summary', text: outputText(content) }];
  return asList(content).map(asObject).flatMap(tracesInBlock);
}

function tracesInBlock(block: JsonObject): Trace[] {
  const callId = asString(block.id ?? block.tool_use_id) ?? '';
  if (block.type === 'tool_use') {
    const name = asString(block.name) ?? '';
    const toAfterword = name.startsWith('mcp__afterword__');
    return [{ kind: 'call', callId, name, input: asObject(block.input), toAfterword }];
  }
  if (block.type !== 'tool_result') return [];
  return [{ kind: 'result', callId, text: outputText(block.content), failed: block.is_error === true }];
}
