import type { Outcome, ToolStep } from '#shared/model.ts';
import type { Call, Result } from '../reading/calls.ts';
import { changeIn } from '../reading/diffs.ts';
import type { Change } from '../reading/diffs.ts';
import { asList, asObject, asString, outputText } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

export type Answered = Result & { callId: string };

const STEP_KINDS = new Map<string, ToolStep['kind']>([
  ['Bash', 'command'],
  ['PowerShell', 'command'],
  ['Edit', 'edit'],
  ['MultiEdit', 'edit'],
  ['NotebookEdit', 'edit'],
  ['Write', 'edit'],
  ['Read', 'read'],
]);

export function callOf(name: string, input: JsonObject): Call {
  const kind = STEP_KINDS.get(name);
  const detail = asString(kind === 'command' ? input.command : (input.file_path ?? input.notebook_path));
  if (!kind || !detail) return { kind: 'other', detail: name.replace(/^mcp__(.+?)__/, '$1.') };
  return kind === 'edit' ? { kind, detail, change: changeIn(input) } : { kind, detail };
}

/** Results that come before the call has ended, or in place of one that was lost. */
export const UNDECIDED = String.raw`Command running in background|\[Tool call interrupted`;
const IS_UNDECIDED = new RegExp(`^(?:${UNDECIDED})`);
/** Stopped by a rule, a hook or another call's failure, with no dialog. */
const NEVER_BEGUN =
  /^(?:<tool_use_error>(?:Sibling tool call|Cancelled|Blocked)|This (?:Bash )?command (?:requires|contains multiple)|Claude requested permissions|Permission to use |PreToolUse:)/;

/** `refused` are the calls that the person turned down. */
export function resultsIn(record: JsonObject, refused: string[] = []): Answered[] {
  const blocks = asList(asObject(record.message).content).map(asObject);
  const results = blocks.filter(({ type }) => type === 'tool_result');
  return results.map(({ tool_use_id: id, content, is_error: isError }) => {
    const [callId, text] = [asString(id) ?? '', outputText(content)];
    return {
      callId,
      outcome: refused.includes(callId) ? 'refused' : outcomeOf(text, Boolean(isError)),
      output: () => text.replace(/^Exit code \d+\n/, ''),
      change: () => (results.length === 1 ? patchIn(asObject(record.toolUseResult)) : undefined),
    };
  });
}

function outcomeOf(text: string, isError: boolean): Outcome | undefined {
  if (IS_UNDECIDED.test(text)) return undefined;
  return isError ? (NEVER_BEGUN.test(text) ? 'refused' : 'failed') : 'ok';
}

/** It has whole lines, and of a file that was written over, only those that changed. */
function patchIn({ structuredPatch }: JsonObject): Change | undefined {
  const hunks = asList(structuredPatch).map((hunk) => `@@\n${asList(asObject(hunk).lines).join('\n')}`);
  return hunks.length > 0 ? { patch: hunks.join('\n') } : undefined;
}
