import path from 'node:path';
import type { Agent } from '../agent.ts';
import { readHookCall } from '../settings/hook-calls.ts';
import { typedIn } from './prompts.ts';
import { openStore, SESSION_FOLDERS } from './store.ts';

export const pi: Agent = {
  id: 'pi',
  parserVersion: 1,
  defaultRoot: ({ env, home }) =>
    path.resolve(
      env.PI_CODING_AGENT_DIR?.replace(/^~(?=$|[\\/])/, () => home) || path.join(home, '.pi', 'agent'),
    ),
  rootVariable: 'PI_CODING_AGENT_DIR',
  sessionFolders: SESSION_FOLDERS,
  open: openStore,
  startOfLostId: (listedId) => /^lost-any-([\da-f-]+)$/i.exec(listedId)?.[1],
  sharing: {
    readHookCall: (input) => readHookCall(input, (prompt) => typedIn(prompt).text),
    editor: async () => (await import('./settings-editor.ts')).piEditor,
  },
  continuing: {
    program: 'pi',
    installCommand: 'npm install -g @earendil-works/pi-coding-agent',
    resumeArguments: (sessionId) => ['--session', sessionId],
    canResume: (address) => /^sessions\/[^/]+\//.test(address),
  },
};
