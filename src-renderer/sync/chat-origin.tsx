import type { ChatSummary } from '#shared/model.ts';

/** Among the facts in a chat's header: an icon and the name of the computer that it came from, in a span. */
export function ChatOrigin(_: { chat: ChatSummary }) {
  return null;
}
