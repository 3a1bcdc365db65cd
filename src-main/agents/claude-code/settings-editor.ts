import path from 'node:path';
import type { Draft } from '../settings/draft.ts';
import {
  addHooks,
  harmlessLine,
  hookHandler,
  isOurServer,
  needsServer,
  removeHooks,
  SERVER_NAME,
} from '../settings/entries.ts';
import { JsonFile } from '../settings/json-file.ts';
import type { Installation, SettingsEditor } from '../sharing.ts';

const SERVER = ['mcpServers', SERVER_NAME];

const settingsFile = (draft: Draft, { root }: Installation) =>
  new JsonFile(draft, path.join(root, 'settings.json'));

/** It lies inside the agent's folder only when that has been moved. */
const stateFile = (draft: Draft, { root, machine }: Installation) =>
  new JsonFile(draft, path.join(machine.env.CLAUDE_CONFIG_DIR ? root : machine.home, '.claude.json'));

/** On Windows the shell may be Bash or PowerShell, so none is used. */
function hookCommand({ hook, machine }: Installation) {
  const [command, ...args] = hook;
  return machine.platform === 'win32' ? { command, args } : { command: harmlessLine(hook) };
}

export const claudeEditor: SettingsEditor = {
  connect(draft, installation) {
    addHooks(settingsFile(draft, installation), hookHandler(hookCommand(installation)));
    const state = stateFile(draft, installation);
    const [command, ...args] = installation.mcp;
    if (needsServer(state.name, state.get(SERVER), installation.mcp))
      state.replace(SERVER, { type: 'stdio', command, args });
  },

  disconnect(draft, installation) {
    removeHooks(settingsFile(draft, installation));
    const state = stateFile(draft, installation);
    if (isOurServer(state.get(SERVER))) state.remove(SERVER);
  },

  obstacle(draft, installation) {
    const settings = settingsFile(draft, installation);
    if (settings.get(['disableAllHooks']) !== true) return undefined;
    return {
      kind: 'switched-off',
      step: `All hooks are off. Remove "disableAllHooks" from ${settings.name}.`,
    };
  },
};
