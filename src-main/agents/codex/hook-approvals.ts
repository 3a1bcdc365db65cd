import { createHash } from 'node:crypto';
import { realFolder } from '../../platform/files/checkouts.ts';
import { asObject } from '../reading/json.ts';
import { handlersOf, HOOK_EVENTS } from '../settings/entries.ts';
import type { JsonFile } from '../settings/json-file.ts';
import type { ConfigFile } from './config-file.ts';

// Codex runs a hook only once the user has approved it. We read those approvals, and never grant one.

const STATE = ['hooks', 'state'];

interface Position {
  group: number;
  index: number;
}

const labelOf = (event: string) => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** The keys under which Codex may know a hook: it resolves links in CODEX_HOME, but not in its default home. */
function keysOf(hooks: JsonFile, event: string, { group, index }: Position): string[] {
  const resolved = hooks.name.replace(/^.*(?=[\\/])/, realFolder);
  return [hooks.name, resolved].map((file) => `${file}:${labelOf(event)}:${group}:${index}`);
}

/** Codex hashes the handler as JSON with sorted keys, so any edit withdraws the approval. */
function hashOf(event: string, handler: Record<string, unknown>): string {
  const fields = Object.entries({ async: false, ...handler }).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const identity = { event_name: labelOf(event), hooks: [Object.fromEntries(fields)] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity)).digest('hex')}`;
}

/** The state of each of our hooks. */
export function approvals(hooks: JsonFile, config: ConfigFile) {
  return HOOK_EVENTS.flatMap((event) =>
    handlersOf(hooks, event)
      .filter(({ isOurs }) => isOurs)
      .map((ours) => {
        const states = keysOf(hooks, event, ours).map((key) => asObject(config.get([...STATE, key])));
        return {
          isApproved: states.some((state) => state.trusted_hash === hashOf(event, ours.handler)),
          isSwitchedOff: states.some((state) => state.enabled === false),
        };
      }),
  );
}

/** Call it before our hooks are removed. The user's later hooks then move up, and their approvals with them. */
export function releaseApprovals(hooks: JsonFile, config: ConfigFile): void {
  const hadAny = Object.keys(asObject(config.get(STATE))).length > 0;
  for (const event of HOOK_EVENTS) {
    const handlers = handlersOf(hooks, event);
    const ours = handlers.find(({ isOurs }) => isOurs);
    if (!ours) continue;
    for (const key of keysOf(hooks, event, ours)) config.removeTable([...STATE, key]);
    for (const { group, index } of handlers.slice(handlers.indexOf(ours) + 1)) {
      if (!ours.isAlone && group !== ours.group) continue;
      const next = keysOf(
        hooks,
        event,
        ours.isAlone ? { group: group - 1, index } : { group, index: index - 1 },
      );
      keysOf(hooks, event, { group, index }).forEach((key, form) =>
        config.renameTable([...STATE, key], next[form] ?? key),
      );
    }
  }
  if (hadAny && Object.keys(asObject(config.get(STATE))).length === 0) config.removeTable(STATE);
}
