import type { ChatSummary, Message } from '#shared/model.ts';

/** Under a prompt in the reader: what the agent was given from memory. */
export function Recalled(_: { chat: ChatSummary; prompt: Message }) {
  return null;
}
