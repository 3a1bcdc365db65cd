import type { ChatSummary } from '#shared/model.ts';
import { clip } from '#shared/text.ts';
import { firstPrompt, storedMessages } from '../../archive/chats/messages.ts';
import { chatKey } from '../../archive/chats/rows.ts';
import { AMONG } from '../../platform/database/database.ts';
import { goesWith } from '../../text/messages/titles.ts';
import { inert } from '../../text/quoting/frame.ts';
import { redact } from '../../text/redaction/redact.ts';
import type { Vantage } from './vantage.ts';

/** A title may come from a message that is never to be recalled, or be older than today's redaction. */
export function titleOf(vantage: Vantage, chat: ChatSummary): string {
  const isWithheld = vantage.withheld.size > 0 && givesAwayWithheld(vantage, chat);
  return isWithheld ? 'Untitled chat' : inert(clip(redact(chat.title).text, 100));
}

function givesAwayWithheld({ db, withheld }: Vantage, { id, title }: ChatSummary): boolean {
  const key = chatKey(db, id) ?? 0;
  const hidden = storedMessages(
    db,
    `WHERE id ${AMONG} AND EXISTS (SELECT 1 FROM entries WHERE message = key AND +chat = ?)`,
    JSON.stringify([...withheld]),
    key,
  );
  if (hidden.length === 0) return false;
  const origin = db.value('SELECT chosen_title NOT NULL FROM chats WHERE key = ?', key) ? 'user' : 'agent';
  const opening = firstPrompt(db, key);
  return goesWith(
    { text: title, origin },
    hidden,
    hidden.some((message) => message.key === opening),
  );
}
