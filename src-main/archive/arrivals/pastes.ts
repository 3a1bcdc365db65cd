import type { WriteDb } from '../../platform/database/database.ts';
import { dropMisread } from '../chats/misread.ts';
import { storedChat } from '../chats/rows.ts';
import { keepPrivate } from '../projects/keeping.ts';
import { pastedTurns } from '../projects/pastes.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { isDeletionPending, isErased, isThinned } from '../tombstones/tombstones.ts';

/**
 * Turns that were pasted into the middle of a session go, here and elsewhere, once their original is here, has lost a
 * message or has been deleted. Says whether any went.
 */
export function settlePastes(db: WriteDb): boolean {
  let hasSettled = false;
  for (const [original, ids] of pastedTurns(db, 'messages')) {
    const hasLost = isErased(db, 'chat', original) || isThinned(db, original);
    if (!hasLost && storedChat(db, original)?.promptsOnly !== 0) continue;
    keepPrivate(db, 'chats', [original]);
    dropMisread(db, ids);
    if (hasLost && !isDeletionPending(db)) recordErasure(db);
    hasSettled = true;
  }
  return hasSettled;
}
