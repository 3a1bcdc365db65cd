import type { TraceFormat } from '../json-lines/format.ts';
import { asList, asObject, asString } from '../reading/json.ts';
import type { Trace } from '../sessions.ts';
import { callOf, isOver, outputOf } from './tools.ts';

export const geminiTraces: TraceFormat = {
  mayBeIn: () => true,
  find: ({ toolCalls }) =>
    asList(toolCalls)
      .map(asObject)
      .filter(isOver)
      .flatMap((call): Trace[] => {
        const [callId, name] = [String(call.id), asString(call.name) ?? 'tool'];
        const { kind, detail } = callOf(call);
        const toAfterword = kind === 'other' && detail.startsWith('afterword.');
        return [
          { kind: 'call', callId, name, input: asObject(call.args), toAfterword },
          { kind: 'result', callId, text: outputOf(call), failed: call.status !== 'success' },
        ];
      }),
};
