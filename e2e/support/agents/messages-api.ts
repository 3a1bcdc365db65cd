import { vendorId } from '../../../src-main/agents/continuing.ts';
import { TOOL_NAME } from './mock-model.ts';
import type { Block, ModelApi } from './mock-model.ts';

type Content =
  | { type: 'text'; text: string }
  | { type: 'thinking'; signature?: string }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content?: unknown };

interface Turn {
  role: 'user' | 'assistant' | 'system';
  content: Content[];
}

export interface MessagesRequest {
  model: string;
  system?: unknown;
  tools?: Array<{ name: string }>;
  messages: Array<{ role: Turn['role']; content: string | Content[] }>;
}

/** Anthropic's Messages API, as Claude Code uses it. */
export const messagesApi: ModelApi<MessagesRequest> = {
  path: '/v1/messages',
  isConversation: ({ tools = [] }) => tools.length > 0,

  faults({ messages }) {
    const turns = messages.map(({ role, content }): Turn => ({
      role,
      content: typeof content === 'string' ? [{ type: 'text', text: content }] : content,
    }));
    const spoken = turns.filter(({ role }) => role !== 'system');
    const calls = spoken.flatMap(callIds);
    return [
      ...(spoken[0]?.role === 'user' ? [] : ['The first message must be from the user.']),
      ...(new Set(calls).size === calls.length ? [] : ['tool_use ids must be unique.']),
      ...spoken.flatMap(contentFaults),
      ...pairingFaults(joinNeighbours(spoken)),
    ];
  },

  events(blocks, { model }) {
    const usage = { input_tokens: 1200, output_tokens: 60 };
    const message = { id: vendorId('msg'), type: 'message', role: 'assistant', model, content: [], usage };
    const stop_reason = blocks.every((block) => typeof block === 'string') ? 'end_turn' : 'tool_use';
    return [
      { type: 'message_start', message },
      ...blocks.flatMap(blockEvents),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ];
  },
};

function blockEvents(block: Block, index: number) {
  const [content_block, delta] =
    typeof block === 'string'
      ? [
          { type: 'text', text: '' },
          { type: 'text_delta', text: block },
        ]
      : [
          { type: 'tool_use', id: vendorId('toolu'), name: block.tool, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
        ];
  return [
    { type: 'content_block_start', index, content_block },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

function contentFaults({ role, content }: Turn) {
  if (content.length === 0) return ['Messages must have non-empty content.'];
  return content.flatMap((block) => blockFault(block, role) || []);
}

function blockFault(block: Content, role: Turn['role']) {
  switch (block.type) {
    case 'text':
      return !block.text.trim() && 'Text blocks must contain non-whitespace text.';
    case 'thinking':
      return !block.signature && 'A thinking block needs its signature.';
    case 'tool_result':
      return role !== 'user' && 'tool_result blocks belong in user messages.';
    case 'tool_use':
      if (role !== 'assistant') return 'tool_use blocks belong in assistant messages.';
      if (!TOOL_NAME.test(block.name)) return `The tool name ${block.name} is invalid.`;
      if (!/^[\w-]+$/.test(block.id)) return `The tool_use id ${block.id} is invalid.`;
      return block.input?.constructor !== Object && 'tool_use input must be an object.';
  }
}

/** The API reads consecutive messages of one role as one turn. */
function joinNeighbours(turns: Turn[]) {
  const joined: Turn[] = [];
  for (const { role, content } of turns) {
    if (joined.at(-1)?.role === role) joined.at(-1)!.content.push(...content);
    else joined.push({ role, content: [...content] });
  }
  return joined;
}

const callIds = (turn?: Turn) => turn?.content.flatMap((it) => (it.type === 'tool_use' ? it.id : [])) ?? [];
const resultIds = (turn?: Turn) =>
  turn?.content.flatMap((it) => (it.type === 'tool_result' ? it.tool_use_id : [])) ?? [];

function pairingFaults(turns: Turn[]) {
  return turns.flatMap((turn, index) => [
    ...callIds(turn)
      .filter((id) => !resultIds(turns[index + 1]).includes(id))
      .map((id) => `tool_use ${id} has no tool_result immediately after.`),
    ...resultIds(turn)
      .filter((id) => !callIds(turns[index - 1]).includes(id))
      .map((id) => `tool_result ${id} has no tool_use in the previous message.`),
    ...(turn.content.slice(0, resultIds(turn).length).every(({ type }) => type === 'tool_result')
      ? []
      : ['tool_result blocks must come first in their message.']),
  ]);
}
