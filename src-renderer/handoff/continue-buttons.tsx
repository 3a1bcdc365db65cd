import type { ChatSummary } from '#shared/model.ts';

/** In the title bar of a chat. */
export function ContinueButtons(_: { chat: ChatSummary }) {
  return null;
}
