import type { Computer } from '../computer.ts';
import { agentCommandsFolder } from './install.ts';
import { messagesApi } from './messages-api.ts';
import type { MessagesRequest } from './messages-api.ts';
import { MockModel } from './mock-model.ts';
import { RealAgent } from './real-agent.ts';
import type { TurnOptions } from './real-agent.ts';

/** Use it with `await using`. */
export class RealClaude extends RealAgent<MessagesRequest> {
  protected readonly command = 'claude';

  static async start(computer: Computer) {
    const claude = new RealClaude(computer, await agentCommandsFolder(), await MockModel.start(messagesApi));
    Object.assign(claude.env, {
      ANTHROPIC_BASE_URL: claude.model.url,
      ANTHROPIC_API_KEY: 'made-up',
      CLAUDE_CODE_TMPDIR: claude.env.TMPDIR,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
      DISABLE_AUTOUPDATER: '1',
    });
    return claude;
  }

  protected turnArguments(prompt: string, { resume, args = [] }: TurnOptions) {
    return ['--print', prompt, '--output-format', 'json', ...(resume ? ['--resume', resume] : []), ...args];
  }

  protected sessionIdIn(stdout: string): string {
    return JSON.parse(stdout).session_id;
  }
}
