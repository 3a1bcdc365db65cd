import { readHookCall } from '../settings/hook-calls.ts';
import type { Sharing } from '../sharing.ts';
import { unwrapPrompt } from './wrappers.ts';

export const codexSharing: Sharing = {
  readHookCall: (input) => readHookCall(input, unwrapPrompt),
  sessionOfCall: (meta) => meta.threadId,
  forkOrigin: /"forked_from_id":"([\w-]+)"/g,
  editor: async () => (await import('./settings-editor.ts')).codexEditor,
};
