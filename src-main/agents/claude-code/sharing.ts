import { readHookCall } from '../settings/hook-calls.ts';
import type { Sharing } from '../sharing.ts';
import { typedIn } from './prompts.ts';

export const claudeSharing: Sharing = {
  readHookCall: (input) => readHookCall(input, typedIn),
  sessionOfCall: (_meta, env) => env.CLAUDE_CODE_SESSION_ID,
  forkOrigin: /"(?:requestSessionId|forkedFrom":\{"sessionId)":"([\w-]+)"/g,
  editor: async () => (await import('./settings-editor.ts')).claudeEditor,
};
