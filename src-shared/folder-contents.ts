import type { FolderContents } from './api/projects.ts';
import { count } from './text.ts';

/** "12 chats and 1 note", or an empty string if there is nothing. */
export function describeContents(
  { chats, notes, messages = 0, unplaced = 0 }: FolderContents,
  { withUnplaced = true } = {},
): string {
  const parts = [
    chats > 0 && count(chats, 'chat'),
    notes > 0 && count(notes, 'note'),
    messages > 0 && `${count(messages, 'message')} of chats that began elsewhere`,
    withUnplaced && unplaced > 0 && `${count(unplaced, 'chat')} of unknown origin`,
  ].filter((part) => part !== false);
  return new Intl.ListFormat('en-GB').format(parts);
}
