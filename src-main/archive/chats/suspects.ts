import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { isSameWording, mapTexts } from '../../text/messages/content.ts';
import type { Content, StoredMessage } from './messages.ts';
import { withoutSecretsAround } from './secrets.ts';

// Newer rules of redaction may be wrong, and a stored message may be the only copy. So what they would remove is
// only suspected: the message is kept from models until the user has decided.

const REPEATED = 'Secret from another message';

/** A stored message as today's rules would have it. */
export function fullyCleaned(db: ReadDb, cleaner: Cleaner, stored: StoredMessage): Content {
  const { id, role, at, secrets, ...wording } = cleaner.message({ ...stored, position: 0 });
  return { id, role, at, secrets, ...mapTexts(wording, withoutSecretsAround(db, stored.key) ?? String) };
}

/** Notes what today's rules would remove from a message. The user's choice to keep it stands. */
export function noteSuspects(db: WriteDb, cleaner: Cleaner, stored: StoredMessage): void {
  const clean = fullyCleaned(db, cleaner, stored);
  const kinds = clean.secrets?.slice(stored.secrets.length) ?? [];
  const suspects = isSameWording(clean, stored)
    ? null
    : JSON.stringify(kinds.length > 0 ? kinds : [REPEATED]);
  db.run(
    "UPDATE messages SET suspects = :suspects WHERE key = :key AND suspects IS NOT :suspects AND suspects IS NOT '[]'",
    { suspects, key: stored.key },
  );
}
