import type { WriteDb } from '../../platform/database/database.ts';
import type { Cleaner } from '../../text/cleaning/clean.ts';
import { applyTombstones } from '../erasure/erase.ts';
import { applyForgetRules } from '../erasure/forget.ts';
import { CLEANING_MS, storeNote } from '../notes/store.ts';
import { keepingAfterMerge, withOwnKeeping } from '../projects/keeping.ts';
import { currentCleaner } from '../tombstones/forget-rules.ts';
import { ChatMerge } from './merge-chats.ts';
import type { NoteRecord, ReplicaRecord } from './records.ts';
import { amend, mergeStamped } from './stamped.ts';
import type { Stamped } from './stamped.ts';
import { shedStandIns } from './stand-ins.ts';

interface Merged {
  /** The records held text that has since been erased, cleaned or replaced, so their file should go. */
  outdated: boolean;
}

/**
 * Merges records inside the caller's transaction. Any order and any repetition give the same workspace.
 * Erasures among them are applied first: await `scrub` afterwards if there were any.
 */
export function mergeRecords(db: WriteDb, records: readonly ReplicaRecord[]): Merged {
  applyTombstones(
    db,
    records.filter((record) => record.type === 'tombstone'),
  );
  applyForgetRules(
    db,
    records
      .filter((record) => record.type === 'rule')
      .map(({ id, key, length, anchor, fingerprint }) => ({ digest: id, key, length, anchor, fingerprint })),
  );

  const cleaner = currentCleaner(db);
  const chats = new ChatMerge(db, cleaner);
  const keepPrivacy = keepingAfterMerge(db);
  let outdated = false;
  for (const record of records) {
    if (record.type === 'chat') chats.add(withOwnKeeping(db, 'chats', record));
    else if (record.type === 'note') outdated = mergeNote(db, cleaner, record).outdated || outdated;
    else if (record.type === 'projects') outdated = mergeProject(db, cleaner, record).outdated || outdated;
    else if ('fields' in record) mergeStamped(db, record.type, record);
  }
  chats.finish();
  keepPrivacy(records);
  for (const { type, id } of records) if (type === 'outgrown_chats') shedStandIns(db, id);
  return { outdated: outdated || chats.outdated };
}

function mergeProject(db: WriteDb, cleaner: Cleaner, record: Stamped): Merged {
  const clean = amend(record, 'name', cleaner.title(String(record.fields.name)));
  mergeStamped(db, 'projects', clean);
  return { outdated: clean !== record };
}

function mergeNote(db: WriteDb, cleaner: Cleaner, record: NoteRecord): Merged {
  const { id, source, kind, name, text, fields } = record;
  // What is cleaned here has to beat the original on the device that sent it.
  const isClean = cleaner.title(name) === name && cleaner.text(text) === text;
  const updatedAt = record.updatedAt + (isClean ? 0 : CLEANING_MS);
  storeNote(db, cleaner, { id, source, kind, name, text, updatedAt, deviceId: fields.device_id });
  const isCurrent = db.value<number>('SELECT name = ? AND text = ? FROM notes WHERE id = ?', name, text, id);
  if (isCurrent !== undefined) mergeStamped(db, 'notes', withOwnKeeping(db, 'notes', record));
  return { outdated: !isCurrent };
}
