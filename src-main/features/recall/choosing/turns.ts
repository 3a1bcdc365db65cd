import type { Message } from '#shared/model.ts';
import { selectMessages } from '../../../archive/chats/rows.ts';
import type { ReadDb } from '../../../platform/database/database.ts';

/**
 * A message with the other half of its turn: a reply with its prompt, or a prompt with its last reply. A fact is often
 * in the one while the words that find it are in the other.
 */
export function turnAround(db: ReadDb, chatId: string, messageId: string): Message[] {
  const place = db.get<{ chat: number; position: number }>(
    `SELECT chat, position FROM entries
     WHERE chat = (SELECT key FROM chats WHERE id = ?) AND message = (SELECT key FROM messages WHERE id = ?)`,
    chatId,
    messageId,
  );
  const latest = (condition: string) =>
    selectMessages(
      db,
      `WHERE chat = :chat AND NOT undone AND ${condition} ORDER BY position DESC LIMIT 1`,
      place,
    );
  const prompt = latest("role = 'user' AND position <= :position");
  if (prompt[0]?.id !== messageId) return [...prompt, ...latest('position = :position')];
  const nextPrompt = `SELECT position FROM entries JOIN messages ON messages.key = message
    WHERE chat = :chat AND position > :position AND role = 'user' ORDER BY position LIMIT 1`;
  const reply = latest(
    `role = 'assistant' AND position > :position AND position < coalesce((${nextPrompt}), 9e18)`,
  );
  return [...prompt, ...reply];
}
