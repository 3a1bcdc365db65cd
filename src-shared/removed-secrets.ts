import type { RemovedSecret } from './api/removed-secrets.ts';

/** The id of the chat or note that a secret was removed from. */
export function holderOf(secret: RemovedSecret): string {
  if ('deletedFrom' in secret) return secret.deletedFrom;
  return 'chatId' in secret ? secret.chatId : secret.noteId;
}

export function whereSeen({ step }: { step: string | null }): string {
  return step ? `in the output of ${step}` : 'in tool output';
}
