import path from 'node:path';
import type { Agent } from '../agent.ts';
import { claudeMemory } from './memory.ts';

export const claudeCode: Agent = {
  id: 'claude-code',
  defaultRoot: ({ env, home }) => path.resolve(env.CLAUDE_CONFIG_DIR || path.join(home, '.claude')),
  memory: claudeMemory,
};
