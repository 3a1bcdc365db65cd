import path from 'node:path';
import type { Agent } from '../agent.ts';
import { folderTestOf } from './project-folders.ts';
import { geminiSharing } from './sharing.ts';
import { openStore, SESSION_FOLDERS } from './store.ts';

export const geminiCli: Agent = {
  id: 'gemini-cli',
  parserVersion: 1,
  defaultRoot: ({ env, home }) => path.resolve(env.GEMINI_CLI_HOME || home, '.gemini'),
  rootVariable: 'GEMINI_CLI_HOME',
  variableFor: (root) => path.dirname(root),
  sessionFolders: SESSION_FOLDERS,
  open: openStore,
  folderTestOf,
  startOfLostId: (listedId) => /^lost-.*-([\da-f]{8})$/i.exec(listedId)?.[1],
  sharing: geminiSharing,
  continuing: {
    program: 'gemini',
    installCommand: 'npm install -g @google/gemini-cli',
    resumeArguments: (sessionId) => ['--resume', sessionId],
    isTiedToFolder: true,
  },
};
