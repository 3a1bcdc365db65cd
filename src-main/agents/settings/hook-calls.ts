import { asString } from '../reading/json.ts';
import type { JsonObject } from '../reading/json.ts';

/** What an agent's hook has to tell. */
export interface HookCall {
  /** A `new-session` has nothing from Afterword in its context yet. */
  event: 'prompt' | 'new-session' | 'turn-end' | undefined;
  sessionId: string | undefined;
  folder: string;
  /** The session's file, if the agent names it. */
  file: string | undefined;
  /** What the person typed. Empty if the agent wrote the prompt itself. */
  prompt: string;
  /** What the hook prints to give the model some context. */
  answer(context: string): string;
}

const EVENTS = new Map<unknown, HookCall['event']>([
  ['UserPromptSubmit', 'prompt'],
  ['SessionStart', 'new-session'],
  ['Stop', 'turn-end'],
  ['BeforeAgent', 'prompt'],
  ['AfterAgent', 'turn-end'],
]);

/** For the hooks of `entries.ts`. `asTyped` takes the agent's own wrappers off a prompt. */
export function readHookCall(input: JsonObject, asTyped = (prompt: string) => prompt): HookCall {
  const { hook_event_name: hookEventName, source } = input;
  const goesOn = hookEventName === 'SessionStart' && (source === 'resume' || source === 'fork');
  return {
    event: goesOn ? undefined : EVENTS.get(hookEventName),
    sessionId: asString(input.session_id),
    folder: asString(input.cwd) ?? '',
    file: asString(input.transcript_path),
    prompt: asTyped(asString(input.prompt) ?? ''),
    answer: (additionalContext) =>
      JSON.stringify({ hookSpecificOutput: { hookEventName, additionalContext } }),
  };
}
