import { vendorId } from '../../../src-main/agents/continuing.ts';
import { TOOL_NAME } from './mock-model.ts';
import type { Block, ModelApi } from './mock-model.ts';

interface Item {
  type: string;
  role?: string;
  content?: Array<{ type: string; text?: string }>;
  name?: string;
  call_id?: string;
  arguments?: unknown;
  output?: unknown;
}

export interface ResponsesRequest {
  model: string;
  instructions?: string;
  input: Item[];
}

const CALLS = ['function_call', 'custom_tool_call'];
const LONGEST_CALL_ID = 64;

/** OpenAI's Responses API, as Codex uses it. */
export const responsesApi: ModelApi<ResponsesRequest> = {
  path: '/v1/responses',
  isConversation: () => true,
  faults: ({ input }) => input.flatMap((item, index) => itemFault(item, index, input) || []),

  events(blocks) {
    const id = vendorId('resp');
    const usage = { input_tokens: 1200, output_tokens: 60, total_tokens: 1260 };
    const phase = blocks.every((block) => typeof block === 'string') ? 'final_answer' : 'commentary';
    return [
      { type: 'response.created', response: { id } },
      ...blocks.map((block) => ({ type: 'response.output_item.done', item: outputItem(block, phase) })),
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

function outputItem(block: Block, phase: string) {
  if (typeof block === 'string') {
    const content = [{ type: 'output_text', text: block }];
    return { type: 'message', id: vendorId('msg'), role: 'assistant', phase, content };
  }
  const { tool: name, input, namespace } = block;
  const call = { name, namespace, call_id: vendorId('call') };
  return typeof input === 'string'
    ? { ...call, type: 'custom_tool_call', id: vendorId('ctc'), status: 'completed', input }
    : { ...call, type: 'function_call', id: vendorId('fc'), arguments: JSON.stringify(input) };
}

function itemFault(item: Item, index: number, input: Item[]) {
  const { type, call_id: id } = item;
  if (type === 'message') return messageFault(item);
  if (CALLS.includes(type)) {
    if (!TOOL_NAME.test(item.name ?? '')) return `The tool name ${item.name} is invalid.`;
    if (!id || id.length > LONGEST_CALL_ID) return `The call_id ${id} is invalid.`;
    if (type === 'function_call' && typeof item.arguments !== 'string') return 'arguments must be a string.';
    const answered = input.slice(index).some((it) => it.type === `${type}_output` && it.call_id === id);
    return !answered && `No tool output found for call ${id}.`;
  }
  if (!CALLS.some((call) => type === `${call}_output`)) return false;
  const asked = input.slice(0, index).some((it) => `${it.type}_output` === type && it.call_id === id);
  return !asked && `No tool call found for output ${id}.`;
}

function messageFault({ role, content = [] }: Item) {
  if (content.length === 0) return 'Messages must have non-empty content.';
  const wrong = content.find(({ type }) => type.startsWith('input_') === (role === 'assistant'));
  return wrong && `Content of type ${wrong.type} is invalid for the role ${role}.`;
}
