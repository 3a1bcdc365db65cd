import { count } from './text.ts';

/** What a restore or an archive brought that was not here before. */
export interface Added {
  chats: number;
  messages: number;
}

export function describeAdded({ chats, messages }: Added): string {
  return `Added ${count(chats, 'chat')} and ${count(messages, 'message')}.`;
}
