import type { WriteDb } from '../../platform/database/database.ts';
import { editField } from '../schema/stamped.ts';

export type Choice = 'chosen_title' | 'pinned' | 'archived';

export function editChat(db: WriteDb, chat: string, field: Choice, value: string | number): void {
  editField(db, 'chats', chat, field, value);
}

/** Takes over a choice that the user made elsewhere at an unknown time, unless they have made one here. */
export function fillChoice(db: WriteDb, chat: string, field: Choice, value: string | number): void {
  const isOpen = `SELECT 1 FROM chats WHERE id = ? AND stamps -> '$.${field}' IS NULL`;
  if (db.value(isOpen, chat)) editField(db, 'chats', chat, field, value);
}

/** A title that only repeats the first prompt must go on following it, also when that is erased. */
export function dropPromptAsTitle(db: WriteDb, chat: string): void {
  db.run('UPDATE chats SET agent_title = NULL WHERE id = ? AND agent_title = prompt_title', chat);
}
