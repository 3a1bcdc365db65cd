import { isDeepStrictEqual } from 'node:util';
import { quote } from '#shared/shell.ts';
import type { CommandLine } from '#shared/shell.ts';
import { asList, asObject } from '../reading/json.ts';
import { cannotEdit } from './draft.ts';
import type { JsonFile } from './json-file.ts';

export const SERVER_NAME = 'afterword';
/** The name of the script that our hooks run, by which they are told from the user's. */
export const RELAY_NAME = 'afterword-hook';
const RUNS_RELAY = new RegExp(String.raw`(?<![\w.-])${RELAY_NAME}(?:\.cmd)?(?![\w./-])`);

/** Only what every version knows: in some, one unknown event switches off all of a file's hooks. */
export const HOOK_EVENTS = ['SessionStart', 'UserPromptSubmit', 'Stop'] as const;
/** The relay gives up sooner. This is for an agent that never closes the hook's input. */
export const HOOK_TIMEOUT_SECONDS = 3;

export function hookHandler(command: { command: string; args?: string[] }) {
  return { type: 'command', ...command, timeout: HOOK_TIMEOUT_SECONDS };
}

/** A shell that misses its script exits with 2, which would block every prompt after an uninstall. */
export function harmlessLine(command: CommandLine): string {
  return `${command.map((word) => quote(word)).join(' ')} 2>/dev/null || true`;
}

/** The handlers of an event, each with its place. The agents lay hooks out alike. */
export function handlersOf(file: JsonFile, event: string) {
  return asList(file.get(['hooks', event])).flatMap((entry, group) =>
    asList(asObject(entry).hooks).map((handler, index, all) => ({
      handler: asObject(handler),
      group,
      index,
      isAlone: all.length === 1,
      isOurs: RUNS_RELAY.test(JSON.stringify(handler)),
    })),
  );
}

/** Ours go last, because Codex knows the hooks that the user has approved by their position. */
export function addHooks(
  file: JsonFile,
  handler: object,
  events: readonly string[] = HOOK_EVENTS,
  matcher?: string,
): void {
  for (const event of events) {
    const ours = handlersOf(file, event).find(({ isOurs }) => isOurs);
    if (!ours) file.add(['hooks', event, -1], { ...(matcher && { matcher }), hooks: [handler] });
    else if (!includes(ours.handler, handler))
      file.replace(['hooks', event, ours.group, 'hooks', ours.index], handler);
  }
}

export function removeHooks(file: JsonFile, events: readonly string[] = HOOK_EVENTS): void {
  for (const event of events) {
    for (let ours; (ours = handlersOf(file, event).find(({ isOurs }) => isOurs));)
      file.remove(['hooks', event, ours.group, ...(ours.isAlone ? [] : ['hooks', ours.index])]);
  }
}

export function isOurServer(entry: unknown): boolean {
  return asList(asObject(entry).args).slice(-3, -1).join(' ') === 'mcp --agent';
}

/** Whether the entry under our name has yet to be written. One that the user wrote is never replaced. */
export function needsServer(file: string, entry: unknown, [command, ...args]: CommandLine): boolean {
  if (entry !== undefined && !isOurServer(entry))
    throw cannotEdit(file, `has an MCP server of your own named ${SERVER_NAME}; rename or remove it first`);
  return !includes(asObject(entry), { command, args });
}

/** Keys that the user has added to an entry of ours are left alone. */
function includes(entry: Record<string, unknown>, wanted: object): boolean {
  return Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(entry[key], value));
}
