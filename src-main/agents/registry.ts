import type { AgentId } from '#shared/model.ts';
import type { Agent } from './agent.ts';
import { claudeCode } from './claude-code/agent.ts';
import { codex } from './codex/agent.ts';
import { copilotCli } from './copilot-cli/agent.ts';
import { geminiCli } from './gemini-cli/agent.ts';
import { opencode } from './opencode/agent.ts';
import { pi } from './pi/agent.ts';

export const agents: Record<AgentId, Agent> = {
  'claude-code': claudeCode,
  codex,
  'gemini-cli': geminiCli,
  pi,
  opencode,
  'copilot-cli': copilotCli,
};
