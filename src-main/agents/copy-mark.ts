import type { Inheritance } from './sessions.ts';

// One short word, as Codex keeps a turn's id through forks and migration, and drops fields that it does not know.
const MARK = /^afterword-v1-([\da-f]{16})-(\d{1,15})-(\d{1,15})(?:-|$)/;

/** Names the chat whose history Afterword has copied into a session. */
export function copyMark({ chatId, until, messages }: Required<Inheritance>): string {
  return `afterword-v1-${chatId}-${until}-${messages}`;
}

export function readCopyMark(mark: unknown): Inheritance | undefined {
  const [, chatId, until, messages] = (typeof mark === 'string' && MARK.exec(mark)) || [];
  return chatId ? { chatId, until: Number(until), messages: Number(messages) } : undefined;
}
