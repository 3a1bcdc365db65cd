import type { Caller } from '#shared/api/operation.ts';
import { AfterwordError } from '#shared/errors.ts';
import { findChat } from '../../archive/chats/rows.ts';
import type { Targets } from '../../archive/erasure/plan.ts';
import { wentWithItsChat } from '../../archive/tombstones/chat-deletions.ts';
import { isErased } from '../../archive/tombstones/tombstones.ts';
import type { ReadDb } from '../../platform/database/database.ts';

/** Checks that the caller may erase these, and that they exist: a mistyped id must not pass for a deletion. */
export function targetsOf(
  db: ReadDb,
  {
    messages,
    chats,
    notes,
    titles = [],
  }: Required<Pick<Targets, 'messages' | 'chats' | 'notes'>> & Pick<Targets, 'titles'>,
  caller: Caller,
): Targets {
  if (caller === 'phone' && (messages.length !== 1 || chats.length + notes.length > 0))
    throw new AfterwordError('forbidden', 'A phone can delete one message at a time, and nothing else.');
  const existing = (kind: 'message' | 'note', id: string) => {
    if (
      db.value(`SELECT 1 FROM ${kind}s WHERE id = ?`, id) ||
      isErased(db, kind, id) ||
      wentWithItsChat(db, id)
    )
      return id;
    throw new AfterwordError('not-found', `There is no ${kind} ${id}.`);
  };
  return {
    messages: messages.map((id) => existing('message', id)),
    chats: chats.map((chat) => (isErased(db, 'chat', chat) ? chat : findChat(db, chat).id)),
    notes: notes.map((id) => existing('note', id)),
    titles,
  };
}
