import type { Outcome } from '#shared/model.ts';
import type { Result } from '../reading/calls.ts';
import { asNumber, asObject, asString, outputText, parseObject } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

/** `process` names a command that is still running. Its end comes as the result of a later call. */
export type CodexResult = Result & { process?: string };

const HEADER = /^(?:Command: |Chunk ID: |Exit code: |Wall time|Script (?:completed|failed|running))/;
const END_OF_HEADER = /^Wall time.*\n(?:.*\n){0,3}?Output:\n?/m;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)$/gm;
const REFUSAL = String.raw`(?:[\w ]{1,20} )?rejected\b|exec_command failed for `;
const FAILURE = String.raw`(?:exec_command|apply_patch verification) failed|execution error|failed in sandbox`;
const [IS_REFUSAL, IS_FAILURE] = [new RegExp(`^(?:${REFUSAL})`), new RegExp(`^(?:${FAILURE})`)];

/** How the outputs begin that tell an outcome, as they stand in a line. */
export const TELLS_OUTCOME = String.raw`Command: |Chunk ID: |Exit code: |Wall time|Script |Success\. |\{\\"output\\"|${REFUSAL}|${FAILURE}`;

const byExitCode = (code: unknown): Outcome | undefined =>
  code === undefined ? undefined : Number(code) === 0 ? 'ok' : 'failed';

/** For the output of a call, which each version wraps in its own way. */
export function resultOfOutput(item: JsonObject): CodexResult {
  const text = outputText(item.output);
  const wrapped = text.startsWith('{"output"') ? parseObject(text) : undefined;
  if (wrapped) {
    const outcome = byExitCode(asNumber(asObject(wrapped.metadata).exit_code));
    return { outcome, output: () => asString(wrapped.output) ?? '' };
  }
  const end = HEADER.test(text) ? (END_OF_HEADER.exec(text) ?? /^Output:\n?/m.exec(text)) : null;
  if (!end) return { outcome: outcomeOfBare(text), output: () => text };

  const [header, body] = [text.slice(0, end.index + end[0].length), text.slice(end.index + end[0].length)];
  if (text.startsWith('Script ')) return resultOfScript(header, body);
  const code = Array.from(header.matchAll(EXIT_CODE)).at(-1)?.[1];
  const process = /^Process running with session ID (\d+)/m.exec(end[0])?.[1];
  return { outcome: byExitCode(code), output: () => body, process };
}

function outcomeOfBare(text: string): Outcome | undefined {
  if (text.startsWith('Success. ')) return 'ok';
  return IS_REFUSAL.test(text) ? 'refused' : IS_FAILURE.test(text) ? 'failed' : undefined;
}

/** A script tells how its command ended only if it printed the whole of what that gave it. */
function resultOfScript(header: string, body: string): Result {
  const printed = /^\s*\{"/.test(body) ? parseObject(body) : undefined;
  const outcome = header.startsWith('Script failed') ? 'failed' : byExitCode(asNumber(printed?.exit_code));
  return { outcome, output: () => asString(printed?.output) ?? body };
}

/** For a completed item: a command, an edit or a call to an MCP server. */
export function resultOfItem(item: JsonObject): Result {
  const { status, success, exit_code: code, aggregated_output: printed } = item;
  const { Ok: answer = item.result, Err: problem = item.error } = asObject(item.result);
  const hasFailed =
    status === 'failed' || success === false || Boolean(problem) || asObject(answer).isError === true;
  return {
    outcome:
      status === 'declined' ? 'refused' : (byExitCode(asNumber(code)) ?? (hasFailed ? 'failed' : 'ok')),
    output: () => asString(printed) ?? outputText(asObject(answer).content),
  };
}

/** Of a running command's output, the end says how it went. */
const HELD_CHARACTERS = 100_000;

/** Gives the end of a command that outlasted its call to that call, and not to the one that waited for it. */
export class Processes {
  readonly #running = new Map<string, { callId: string; output: string }>();
  readonly #awaited = new Map<string, string>();

  clear(): void {
    this.#running.clear();
    this.#awaited.clear();
  }

  waitFor(callId: string, process: string): void {
    this.#awaited.set(callId, process);
  }

  /** The call that this is the result of, with all its output so far. */
  resolve(callId: string, result: CodexResult): [callId: string, result: Result] {
    const name = this.#awaited.get(callId) ?? result.process;
    if (name === undefined) return [callId, result];
    const running = this.#running.get(name) ?? { callId, output: '' };
    const output = running.output + (result.output?.() ?? '');
    const held = output.slice(
      output.length > HELD_CHARACTERS ? output.indexOf('\n', output.length - HELD_CHARACTERS) + 1 : 0,
    );
    if (result.outcome) this.#running.delete(name);
    else this.#running.set(name, { ...running, output: held });
    return [running.callId, { outcome: result.outcome, output: () => output }];
  }
}
