import type { FolderContents } from './api/projects.ts';
import { count } from './text.ts';

/** "12 chats and 1 note", or an empty string if there is nothing. */
export function describeContents({ chats, notes }: FolderContents): string {
  return [chats > 0 && count(chats, 'chat'), notes > 0 && count(notes, 'note')].filter(Boolean).join(' and ');
}
