import type { TraceFormat } from '../json-lines/format.ts';
import { asObject, asString, outputText } from '../reading/json.ts';
import type { Trace } from '../sessions.ts';
import { blocksOf } from './entries.ts';

const OWN_TOOL = 'mcp__afterword__';

export const piTraces: TraceFormat = {
  mayBeIn: () => true,
  find(record): Trace[] {
    const { role, content, toolCallId, isError } = asObject(record.message);
    if (role === 'toolResult')
      return [
        { kind: 'result', callId: String(toolCallId), text: outputText(content), failed: isError === true },
      ];
    if (role !== 'assistant') return [];
    return blocksOf(content)
      .filter(({ type }) => type === 'toolCall')
      .map((call) => {
        const [name, input] = [asString(call.name) ?? 'tool', asObject(call.arguments)];
        const toAfterword = name.startsWith(OWN_TOOL) || asString(input.code)?.includes(OWN_TOOL) === true;
        return { kind: 'call', callId: String(call.id), name, input, toAfterword };
      });
  },
};
