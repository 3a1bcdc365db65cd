import type { WriteDb } from '../../platform/database/database.ts';
import { settleCopies } from '../arrivals/copies.ts';
import { inBatch } from '../chats/batch.ts';
import { dropMisread } from '../chats/misread.ts';
import { shedStandIns } from '../chats/stand-ins.ts';
import { withCleanLabels } from '../erasure/clean-again.ts';
import { applyChatDeletions, applyTombstones, recordSources } from '../erasure/erase.ts';
import { applyForgetRules } from '../erasure/forget.ts';
import { dropLine, keepLine, keptLines, thinLine } from '../erasure/kept-records.ts';
import { CLEANING_MS, storeNote } from '../notes/store.ts';
import { noteSuspectsOfNote } from '../notes/suspects.ts';
import { keepingAfterMerge, withOwnKeeping } from '../projects/keeping.ts';
import { mergeStamped } from '../schema/stamped.ts';
import { cautiousCleaner, currentCleaner } from '../tombstones/forget-rules.ts';
import { lastErasureRevision } from '../tombstones/last-erasure.ts';
import { isErased } from '../tombstones/tombstones.ts';
import { keptFormat, RECORD_FORMAT } from './format.ts';
import { unlodged } from './lodging.ts';
import { mergeChat } from './merge-chats.ts';
import type { Cleaners } from './merge-chats.ts';
import { parseRecord } from './records.ts';
import type { KeptRecord, NoteRecord, ReplicaRecord, RowRecord } from './records.ts';

interface Merged {
  /** The records held text that has since been erased, cleaned or replaced, so their file should go. */
  outdated: boolean;
  /** Merging them changed more than they say, and that has to travel too. */
  hasFollowed: boolean;
}

/**
 * Merges records inside the caller's transaction. Any order and any repetition give the same workspace.
 * Erasures among them are applied first, and are on disk until the next scrub has ended.
 */
export function mergeRecords(db: WriteDb, records: readonly ReplicaRecord[]): Merged {
  const ofType = <Type extends ReplicaRecord['type']>(wanted: Type) =>
    records.filter((record): record is ReplicaRecord & { type: Type } => record.type === wanted);
  const erasedUpTo = lastErasureRevision(db);
  applyChatDeletions(db, ofType('deletion'));
  applyTombstones(db, ofType('tombstone'));
  applyForgetRules(
    db,
    ofType('rule').map(({ type: _type, id, ...rule }) => ({ ...rule, digest: id })),
  );

  const cleaners = { cautious: cautiousCleaner(db), full: currentCleaner(db) };
  const keepPrivacy = keepingAfterMerge(db);
  const { outdated, rejoinedLines } = inBatch(db, (batch) => ({
    outdated: records.filter((record) => {
      if (record.type === 'chat')
        return mergeChat(batch, cleaners, withOwnKeeping(db, 'chats', unlodged(record)));
      if (record.type === 'note')
        return mergeNote(db, cleaners, withOwnKeeping(db, 'notes', unlodged(record)));
      if (record.type === 'kept') return keep(db, cleaners, record);
      return 'fields' in record && mergeRow(db, cleaners, record);
    }),
    rejoinedLines: batch.rejoinedLines,
  }));
  keepPrivacy(records);
  for (const { id } of ofType('outgrown_chats')) shedStandIns(db, id);
  const hadCopies = settleCopies(
    db,
    ofType('chat').map(({ id }) => id),
  );
  dropMisread(
    db,
    ofType('misread_messages').map(({ id }) => id),
  );

  // An answer goes if it drew on something that was erased here.
  const answers = ofType('chat').flatMap(({ messages }) => messages.filter(({ sources }) => sources));
  for (const { id, sources = [] } of answers) recordSources(db, id, sources);
  return {
    outdated: outdated.length > 0 || hadCopies || answers.some(({ id }) => isErased(db, 'message', id)),
    // An erasure can take more with it here than it did at its origin.
    hasFollowed: hadCopies || rejoinedLines > 0 || lastErasureRevision(db) > erasedUpTo,
  };
}

// Each of these says whether its record is outdated.

function mergeRow(db: WriteDb, { cautious }: Cleaners, record: RowRecord): boolean {
  const { type, id } = record;
  if (type === 'recall_marks' && (isErased(db, 'message', id) || isErased(db, 'note', id))) return false;
  const isNamed = type === 'projects' || type === 'devices';
  const fields = mergeStamped(db, type, isNamed ? withCleanLabels(cautious, type, record) : record);
  return isNamed && 'name' in record.fields && fields.name !== record.fields.name;
}

function mergeNote(db: WriteDb, { cautious, full }: Cleaners, record: NoteRecord): boolean {
  const { id, source, kind, name, text, fields } = record;
  // What is cleaned here has to beat the original on the device that sent it.
  const isClean = cautious.title(name) === name && cautious.text(text) === text;
  const updatedAt = record.updatedAt + (isClean ? 0 : CLEANING_MS);
  storeNote(db, cautious, { id, source, kind, name, text, updatedAt, deviceId: fields.device_id });

  const isCurrent = db.value<number>('SELECT name = ? AND text = ? FROM notes WHERE id = ?', name, text, id);
  if (isCurrent === undefined) return true;
  noteSuspectsOfNote(db, full, id);
  const row = withCleanLabels(cautious, 'notes', record);
  mergeStamped(db, 'notes', row);
  return !isCurrent || row !== record;
}

function keep(db: WriteDb, { cautious }: Cleaners, { line }: KeptRecord): boolean {
  const thinned = thinLine(db, cautious, line);
  if (thinned) keepLine(db, thinned);
  return thinned !== line;
}

/** Merges those of the kept records that this version knows. */
export function tryKeptRecords(db: WriteDb): void {
  const known = keptLines(db)
    .map((line) => ({ line, record: parseRecord(line) }))
    .filter(({ record }) => record.type !== 'kept');
  for (const { line } of known) dropLine(db, line);
  mergeRecords(
    db,
    known.map(({ record }) => record),
  );
  keptFormat.write(db, RECORD_FORMAT);
}
