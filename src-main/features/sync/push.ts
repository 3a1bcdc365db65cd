import { AfterwordError } from '#shared/errors.ts';
import { splitByFormat } from '../../archive/replica/first-format.ts';
import { RECORD_FORMAT } from '../../archive/replica/format.ts';
import { guardsOf, isChatOrNote, partOf, recordsOf } from '../../archive/replica/read.ts';
import { lineOf } from '../../archive/replica/records.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import { AMONG, idList } from '../../platform/database/database.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { allFinished } from '../../platform/threads/queue.ts';
import { requireAccount } from './account.ts';
import { describeSelf, isDescriptionDue, unreadableElsewhere } from './devices.ts';
import { forgetPiece, longMissing, makeUpFor, piecesIn, recordPiece, retire, setState } from './ledger.ts';
import { BEFORE_ALL, formatOf, newPath, seal } from './objects.ts';
import type { PieceKind } from './objects.ts';
import { collectChanges, dequeue, enqueueAddition, hasQueued, queuedParts } from './outbox.ts';
import { IN_FLIGHT, inGroups } from './session.ts';
import type { SyncSession } from './session.ts';
import { hasUnsent } from './unsent.ts';

/** Many chats share a piece: large enough to keep requests few, small enough to rewrite for one erasure. */
const PIECE_CHARACTERS = 1_000_000;
const SMALL_PIECE_CHARACTERS = 128_000;
export const MOST_SMALL_PIECES = 24;

interface Draft {
  path: string;
  lines: string[];
}

/** Sends what has changed, replaces the pieces that are outdated or lost, and folds small ones together. */
export async function push(session: SyncSession): Promise<void> {
  const { db, change, store } = session;
  const due = longMissing(db).length + unreadableElsewhere(db).length;
  if (due === 0 && !hasUnsent(db) && !isDescriptionDue(db)) return;

  await change(() => {
    collectChanges(db);
    retire(db, "state = 'writing' OR state = 'live' AND outdated");
    for (const path of unreadableElsewhere(db)) retire(db, 'path = ?', path);
    for (const path of longMissing(db)) makeUpFor(db, path);
  });
  await send(session, 'erasures');
  await change(() => {
    describeSelf(db);
    collectChanges(db);
  });
  await send(session, 'marks');
  await send(session, 'chats');
  await send(session, 'additions');
  await removePieces(session, piecesIn(db, 'retired'));
  await store.signal();
}

async function send(session: SyncSession, kind: PieceKind): Promise<void> {
  const { db, change } = session;
  if (!hasQueued(db, kind)) return;
  await change(() => foldSmallPieces(db, kind));

  const parts = queuedParts(db, kind);
  let done = 0;
  const records = (function* () {
    for (const part of parts) {
      for (const record of recordsOf(db, part)) {
        const { first, addition } = splitByFormat(db, record);
        const sent = kind === 'additions' ? addition : first;
        if (sent) yield sent;
        else if (kind !== 'additions') enqueueAddition(db, partOf(record));
      }
      dequeue(db, part, kind === 'additions');
      done++;
    }
  })();

  while (done < parts.length) {
    session.report({ doing: 'sending', fraction: done / parts.length });
    const uploads: Promise<void>[] = [];
    while (uploads.length < IN_FLIGHT && done < parts.length) {
      const drafted = change(() => draftPiece(db, kind, records));
      const uploaded = drafted.then((draft) => draft && upload(session, draft));
      uploaded.catch(() => {}); // It is awaited below, with the others.
      uploads.push(uploaded);
      if (!(await drafted.catch(() => undefined))) break;
    }
    await allFinished(uploads);
  }
}

function foldSmallPieces(db: WriteDb, kind: PieceKind): void {
  // A newer computer's pieces may hold more than we could write again.
  const small = `state = 'live' AND format <= ${RECORD_FORMAT} AND characters < ${SMALL_PIECE_CHARACTERS} AND path LIKE '%/${kind}-%'`;
  if ((db.value<number>(`SELECT count(*) FROM sync_pieces WHERE ${small}`) ?? 0) >= MOST_SMALL_PIECES)
    retire(db, small);
}

/** The piece enters the ledger as its text is read, so an erasure during the upload will find it. */
function draftPiece(db: WriteDb, kind: PieceKind, waiting: Iterator<ReplicaRecord>): Draft | undefined {
  const lines: string[] = [];
  // Repeated here, as their own piece may come late or damaged.
  const guards = new Map<string, ReplicaRecord>();
  const records: ReplicaRecord[] = [];
  let characters = 0;
  while (characters < PIECE_CHARACTERS) {
    const { done, value } = waiting.next();
    if (done) break;
    const line = lineOf(value);
    lines.push(line);
    for (const whole of guardsOf(db, value)) {
      const guard = splitByFormat(db, whole).first ?? whole;
      guards.set(lineOf(guard), guard);
    }
    records.push(value);
    characters += line.length;
  }
  if (lines.length === 0) return undefined;
  const path = newPath(requireAccount(db).key, kind, recencyFor(db, kind, records));
  const parts = [...guards.values(), ...records].map((record) => ({
    ...partOf(record),
    addition: kind === 'additions',
  }));
  recordPiece(db, { path, state: 'writing', parts, format: formatOf(path), characters });
  return { path, lines: [...guards.keys(), ...lines] };
}

function recencyFor(db: WriteDb, kind: PieceKind, records: ReplicaRecord[]): number {
  if (kind === 'additions' && !records.every(isChatOrNote)) return BEFORE_ALL;
  const activeAt = db.value<number | null>(
    `SELECT max(updated_at) FROM chats WHERE id ${AMONG}`,
    idList(records),
  );
  return Math.floor(Math.max(0, activeAt ?? 0) / 60_000);
}

async function upload({ db, store, change }: SyncSession, { path, lines }: Draft): Promise<void> {
  const bytes = await seal(requireAccount(db).key, path, lines);
  await store.put(path, bytes);
  const replacesOthers = db.value("SELECT 1 FROM sync_pieces WHERE state = 'retired'") !== undefined;
  if (replacesOthers && Buffer.compare(bytes, (await store.get(path)) ?? new Uint8Array()) !== 0) {
    throw new AfterwordError('unavailable', `${store.location} did not keep what was written to it.`);
  }
  await change(() => setState(db, path, 'live'));
}

export async function removePieces({ db, store, change }: SyncSession, paths: string[]): Promise<void> {
  for (const group of inGroups(paths)) {
    const removed = await allFinished(group.map((path) => store.remove(path)));
    await change(() => {
      for (const [index, path] of group.entries()) {
        if (removed[index]) forgetPiece(db, path);
        else recordPiece(db, { path, state: 'lingering' });
      }
    });
  }
}
