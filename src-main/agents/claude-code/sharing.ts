import { readHookCall } from '../settings/hook-calls.ts';
import type { Sharing } from '../sharing.ts';
import { promptIn } from './prompts.ts';

export const claudeSharing: Sharing = {
  readHookCall: (input) => readHookCall(input, (content) => promptIn({ message: { content } })?.text ?? ''),
  sessionOfCall: (_meta, env) => env.CLAUDE_CODE_SESSION_ID,
  forkOrigin: /"(?:requestSessionId|forkedFrom":\{"sessionId)":"([\w-]+)"/g,
  editor: async () => (await import('./settings-editor.ts')).claudeEditor,
};
