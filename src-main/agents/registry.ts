import type { AgentId } from '#shared/model.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/agent.ts';
import { codex } from './codex/agent.ts';
import { geminiCli } from './gemini-cli/agent.ts';
import { pi } from './pi/agent.ts';

export const agents: Record<AgentId, Agent> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  pi,
};
