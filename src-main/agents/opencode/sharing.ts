import { readHookCall } from '../settings/hook-calls.ts';
import type { Sharing } from '../sharing.ts';

export const opencodeSharing: Sharing = {
  settingsVariable: 'XDG_CONFIG_HOME',
  // Our plugin makes the calls, and takes the context as it is.
  readHookCall: (input) => ({ ...readHookCall(input), answer: (context) => context }),
  editor: async () => (await import('./settings-editor.ts')).opencodeEditor,
};
