import type { Call } from '../reading/calls.ts';
import { changeIn } from '../reading/diffs.ts';
import { asObject, asString } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

/** Runs a script. Only its result lists the calls that the script made. */
export const SCRIPT_TOOL = 'codemode';

export function callOf(call: JsonObject): Call {
  const name = asString(call.name) ?? 'a tool';
  const input = asObject(call.arguments);
  const [command, file] = [asString(input.command), asString(input.path)];
  if (command && (name === 'bash' || name === 'powershell')) return { kind: 'command', detail: command };
  if (file && (name === 'edit' || name === 'write'))
    return { kind: 'edit', detail: file, change: changeIn(input) };
  if (file && name === 'read') return { kind: 'read', detail: file };
  return { kind: 'other', detail: name.replace(/^mcp__(.+?)__/, '$1.') };
}
