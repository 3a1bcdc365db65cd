import type { Message } from '#shared/model.ts';
import { useOperation } from '../client/operations.ts';

/** These messages by key. Until they have come, those of the last call. */
export function useMessages(
  chat: string,
  keys: number[],
): { messages: Record<number, Message>; error: Error | null } {
  const { data = {}, error } = useOperation(
    'chats.messages',
    { chat, keys },
    { keepPrevious: true, enabled: keys.length > 0 },
  );
  return { messages: data, error };
}
