import type { ToolStep } from '#shared/model.ts';
import { asList, asObject, asString, parseJson } from '../reading/json.ts';

const REQUEST_HEADING = /^## My request(?: for Codex)?:/gm;
const QUESTION_REPLY = /^\s*<send_user_message_question_reply>([^]*)<\/send_user_message_question_reply>\s*$/;

/** What the person wrote, without what an editor or the desktop app put around it. */
export function unwrapPrompt(text: string): string {
  const answers = inReplies(text, 'answer');
  if (answers) return answers;

  const heading = isWrapped(text) ? Array.from(text.matchAll(REQUEST_HEADING)).at(-1) : undefined;
  return heading ? text.slice(heading.index + heading[0].length).trim() : text;
}

/** What the agent had asked without waiting, if this prompt answers that. */
export function questionsAnsweredBy(text: string): string | undefined {
  return inReplies(text, 'question');
}

function inReplies(text: string, field: 'question' | 'answer'): string | undefined {
  const replies = QUESTION_REPLY.exec(text)?.[1];
  const texts = asList(replies && parseJson(replies)).flatMap(
    (each) => asString(asObject(each)[field]) ?? [],
  );
  return texts.length > 0 ? texts.join('\n') : undefined;
}

/** A person may write a heading "My request" too, but not the one that names Codex. */
function isWrapped(text: string): boolean {
  return (
    /^\s*(?:# |<|## Referenced )/.test(text) ||
    (/^\s*#/.test(text) && text.includes('\n## My request for Codex:'))
  );
}

// A block with no end runs to the end of the message, so that no tool output is ever kept.
const COPIED_BLOCK =
  /\[external_agent_tool_(call|result)(?:: ([^\]\n]*))?\]([^]*?)(?:\[\/external_agent_tool_\1\]|$)/g;
const COPIED_RESULT = /\[external_agent_tool_result[^]*\[\/external_agent_tool_result\]/;

/** `/import` flattens another agent's tool calls and their output into its messages. This takes them apart. */
export function splitCopiedMessage(message: string): (string | ToolStep)[] {
  if (message === '<EXTERNAL SESSION IMPORTED>') return [];
  // Output can quote the closing tag, so all up to the last one goes.
  const text = message.replace(COPIED_RESULT, '');
  const parts: (string | ToolStep)[] = [];
  let from = 0;
  for (const { 0: block, 1: type, 2: name = 'a tool', 3: body = '', index } of text.matchAll(COPIED_BLOCK)) {
    parts.push(text.slice(from, index).trim());
    if (type === 'call') parts.push(copiedStep(name, body));
    from = index + block.length;
  }
  return [...parts, text.slice(from).trim()].filter(Boolean);
}

function copiedStep(name: string, body: string): ToolStep {
  const command = name === 'Bash' ? /^command: (.+)/m.exec(body)?.[1] : undefined;
  if (command) return { kind: 'command', detail: command };
  const file = /^(?:Edit|MultiEdit|Write|Read)$/.test(name)
    ? /^file(?:_path)?: (.+)/m.exec(body)?.[1]
    : undefined;
  return file ? { kind: name === 'Read' ? 'read' : 'edit', detail: file } : { kind: 'other', detail: name };
}
