import { AMONG } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { originalOfPasted, PASTED } from '../../text/messages/pasted-ids.ts';
import { dropMisread } from '../chats/misread.ts';
import { storedChat } from '../chats/rows.ts';
import { keepAsPrivateAs } from '../projects/keeping.ts';
import { recordErasure } from '../tombstones/last-erasure.ts';
import { isDeletionPending, isErased, isThinned } from '../tombstones/tombstones.ts';

const HOLDERS = `SELECT DISTINCT chats.id FROM messages JOIN entries ON message = messages.key
  JOIN chats ON chats.key = chat WHERE messages.id ${AMONG}`;

/**
 * Turns that were pasted into the middle of a session go, here and elsewhere, once their original is here, has lost a
 * message or has been deleted. Says whether any went.
 */
export function settlePastes(db: WriteDb): boolean {
  const stored = db.column<string>(`SELECT id FROM messages WHERE id GLOB '${PASTED}*'`);
  let hasSettled = false;
  for (const [original, ids] of Map.groupBy(stored, (id) => originalOfPasted(id) ?? '')) {
    const hasLost = isErased(db, 'chat', original) || isThinned(db, original);
    if (!hasLost && storedChat(db, original)?.promptsOnly !== 0) continue;
    for (const holder of db.column<string>(HOLDERS, JSON.stringify(ids)))
      keepAsPrivateAs(db, holder, original);
    dropMisread(db, ids);
    if (hasLost && !isDeletionPending(db)) recordErasure(db);
    hasSettled = true;
  }
  return hasSettled;
}
