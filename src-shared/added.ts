import { count } from './text.ts';

/** What a restore or an archive brought that was not here before. */
export interface Added {
  chats: number;
  messages: number;
  /** Records of a newer version, which wait for an update. */
  kept?: number;
}

export function describeAdded({ chats, messages, kept }: Added): string {
  const added = `Added ${count(chats, 'chat')} and ${count(messages, 'message')}.`;
  return kept
    ? `${added} Kept ${count(kept, 'record')} of a newer version: update Afterword to see them.`
    : added;
}
