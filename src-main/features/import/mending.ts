import { agents } from '../../agents/registry.ts';
import { storedMessage } from '../../archive/chats/messages.ts';
import { hasChat } from '../../archive/chats/rows.ts';
import { isErased, isThinned } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';
import type { CleanMessage } from '../../text/messages/arrival.ts';
import { stepCount } from '../../text/messages/content.ts';
import { joinedLine } from '../../text/messages/tool-line.ts';
import type { Piece } from './protocol.ts';
import type { SourceRow } from './sources.ts';

/** A better reader finds more in a session. None of that may repeat what is stored, or bring back what was deleted. */
export function worthAdding(db: ReadDb, piece: Piece, before: SourceRow | undefined): CleanMessage[] {
  const { session, chat, messages, sequels } = piece;
  const isMended = before !== undefined && before.parser !== agents[session.agent].parserVersion;
  if (isMended && isThinned(db, chat.id) && !hasChat(db, chat.id))
    return messages.filter(({ at }) => at > before.activeAt);
  const needless = sequels.filter(({ of, steps }) => {
    const stored = storedMessage(db, of);
    return stored ? stepCount(stored) > steps : isErased(db, 'message', of);
  });
  const ids = new Set(needless.map(({ id }) => id));
  if (ids.size === 0) return messages;
  const restOf = Map.groupBy(needless, ({ of }) => of);
  const byId = new Map(messages.map((message) => [message.id, message]));
  return messages
    .filter(({ id }) => !ids.has(id))
    .map((message) =>
      joined(
        message,
        (restOf.get(message.id) ?? []).flatMap(({ id }) => byId.get(id) ?? []),
      ),
    );
}

/** A line of tool work that is stored in one piece stays so, and gains what has been learnt of all its steps. */
function joined(first: CleanMessage, rest: CleanMessage[]): CleanMessage {
  if (!first.steps || rest.length === 0) return first;
  const parts = [first, ...rest];
  return {
    ...first,
    ...joinedLine(parts),
    removedValues: parts.flatMap(({ removedValues = [] }) => removedValues),
  };
}
