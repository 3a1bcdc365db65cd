import type { Continuing } from '../continuing.ts';
import { readCopyMark } from '../copy-mark.ts';
import { asObject } from '../reading/json.ts';

export const codexContinuing: Continuing = {
  program: 'codex',
  installCommand: 'npm install -g @openai/codex',
  resumeArguments: (sessionId) => ['resume', sessionId],
  canResume: (address) => address.startsWith('sessions/'),
  compose: async (session, root) => (await import('./new-session.ts')).composeSession(session, root),
  authorOf({ payload }) {
    const { type, turn_id: turn } = asObject(payload);
    return readCopyMark(turn) ?? (type === 'task_started' || type === 'user_message' ? 'user' : undefined);
  },
  isSummary: (record) => record.type === 'compacted',
};
