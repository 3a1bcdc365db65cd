import { agents } from '../../agents/registry.ts';
import { storedMessage } from '../../archive/chats/messages.ts';
import { hasChat } from '../../archive/chats/rows.ts';
import { isErased, isThinned } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { stepCount } from '../../text/messages/content.ts';
import type { Piece } from './protocol.ts';
import type { Source } from './sources.ts';

/** A better reader finds more in a session. None of that may repeat what is stored, or bring back what was deleted. */
export function worthAdding(db: ReadDb, piece: Piece, before: Source | undefined): CleanMessage[] {
  const { session, chat, messages, sequels } = piece;
  const isMended = before !== undefined && before.parser !== agents[session.agent].parserVersion;
  if (isMended && isThinned(db, chat.id) && !hasChat(db, chat.id))
    return messages.filter(({ at }) => at > before.activeAt);
  const needless = sequels.filter(({ of, steps }) => {
    const stored = storedMessage(db, of);
    return stored ? stepCount(stored) > steps : isErased(db, 'message', of);
  });
  const ids = new Set(needless.map(({ id }) => id));
  return ids.size > 0 ? messages.filter(({ id }) => !ids.has(id)) : messages;
}
