import path from 'node:path';
import type { Agent } from '../agent.ts';
import { codexMemory } from './memory.ts';

export const codex: Agent = {
  id: 'codex',
  defaultRoot: ({ env, home }) => path.resolve(env.CODEX_HOME || path.join(home, '.codex')),
  memory: codexMemory,
};
