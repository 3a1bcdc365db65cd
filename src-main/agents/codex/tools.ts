import type { Call } from '../reading/calls.ts';
import type { Change } from '../reading/diffs.ts';
import { asList, asObject, asString, parseJson, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';
import { stepsOfPatch } from '../reading/patches.ts';

const SHELL_TOOLS = new Set(['exec_command', 'shell_command', 'shell', 'container.exec']);
// These come again as remarks.
const SPEECH_TOOLS = new Set(['send_message_to_user_async', 'request_user_input_async']);

/** For a response item. Undefined when it is not a call. */
export function stepsOfCall(call: JsonObject): Call[] | undefined {
  if (call.type === 'local_shell_call') return stepsOfCommand(asObject(call.action).command);
  if (call.type === 'web_search_call') return [{ kind: 'other', detail: 'web search' }];
  if (call.type !== 'function_call' && call.type !== 'custom_tool_call') return undefined;

  const name = asString(call.name) ?? 'a tool';
  const server = /^mcp__(.+?)(?:__)?$/.exec(asString(call.namespace) ?? '')?.[1];
  if (server) return [{ kind: 'other', detail: `${server}.${name}` }];
  const parameters = () => parseObject(asString(call.arguments) ?? '') ?? {};
  if (name === 'apply_patch') return stepsOfPatch(asString(call.input ?? parameters().input) ?? '');
  if (SHELL_TOOLS.has(name)) {
    const { cmd, command } = parameters();
    return stepsOfCommand(cmd ?? command);
  }
  return SPEECH_TOOLS.has(name) ? [] : [{ kind: 'other', detail: name.replace(/^mcp__(.+?)__/, '$1.') }];
}

/** For a completed item. Undefined when it is not tool work. */
export function stepsOfItem(item: JsonObject): Call[] | undefined {
  switch (item.type) {
    case 'CommandExecution':
      return item.source === 'user_shell' ? [] : stepsOfCommand(item.command);
    case 'FileChange':
      return Object.entries(asObject(item.changes)).map(([detail, change]) => ({
        kind: 'edit',
        detail,
        change: changeOf(asObject(change)),
        movedTo: asString(asObject(change).move_path),
      }));
    case 'McpToolCall':
      return [
        { kind: 'other', detail: [item.server, item.tool].flatMap((part) => asString(part) ?? []).join('.') },
      ];
    default:
      return undefined;
  }
}

/** What a deleted file held is no edit of the agent's. */
function changeOf({ type, content, unified_diff: patch }: JsonObject): Change {
  if (type === 'add') return { replacements: [{ before: '', after: asString(content) ?? '' }] };
  return { patch: asString(patch) ?? '' };
}

/** For a call that only waits on a command, or types into it. */
export function processAwaitedBy({ name, arguments: json }: JsonObject): string | undefined {
  const process = name === 'write_stdin' && parseObject(asString(json) ?? '')?.session_id;
  return typeof process === 'number' ? String(process) : undefined;
}

const SCRIPTED_COMMAND = /\btools\.exec_command\((?:\s*\{\s*"?cmd"?\s*:\s*("(?:[^"\\\n]|\\.){0,20000}"))?/g;

/** In a legacy file, the script is the only trace of the commands that it ran. */
export function stepsOfScript(script: string): Call[] {
  return Array.from(script.matchAll(SCRIPTED_COMMAND), ([, literal = '']) => ({
    kind: 'command',
    detail: asString(parseJson(literal)) ?? 'A command in a script',
  }));
}

function stepsOfCommand(command: unknown): Call[] {
  const words = asList(command).flatMap((word) => asString(word) ?? []);
  const isWrapped = words.length === 3 && /^-(?:l?c|Command)$/.test(words[1] ?? '');
  const line = asString(command) ?? (isWrapped ? words[2] : undefined) ?? words.join(' ');
  const isPatch = /^(?:cd \S+ && )?apply_?patch\b/.test(line);
  return isPatch ? stepsOfPatch(line) : [{ kind: 'command', detail: line }];
}
