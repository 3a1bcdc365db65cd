import { setImmediate as letOthersRun } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { AfterwordError } from '#shared/errors.ts';
import { splitByFormat } from '../../archive/replica/first-format.ts';
import { RECORD_FORMAT } from '../../archive/replica/format.ts';
import { mergeRecords } from '../../archive/replica/merge.ts';
import { partOf, recordsOf } from '../../archive/replica/read.ts';
import { parseRecord } from '../../archive/replica/records.ts';
import type { ReplicaRecord } from '../../archive/replica/records.ts';
import type { WriteDb } from '../../platform/database/database.ts';
import { allFinished } from '../../platform/threads/queue.ts';
import { requireAccount } from './account.ts';
import {
  forgetPartlyRead,
  forgetPiece,
  isRereadingDue,
  PATIENCE_MS,
  piecesIn,
  recordPiece,
  setState,
} from './ledger.ts';
import type { PieceState } from './ledger.ts';
import { kindOf, unseal } from './objects.ts';
import { inOrderOfMerging } from './order.ts';
import { collectChanges, dequeue, passOverChanges, queuedPart } from './outbox.ts';
import { inGroups } from './session.ts';
import type { SyncSession } from './session.ts';
import { isOfOneObject } from './stores/store.ts';

const FIRST_RETRY_MS = 2_000;

interface Unsealed {
  path: string;
  format: number;
  lines: string[];
}
type Fetched = Unsealed | { path: string; problem: AfterwordError };

/** Merges the listed pieces that are new to this computer, erasures first, and then the newest chats. */
export async function pull(session: SyncSession, listing: string[]): Promise<void> {
  const { db } = session;
  if (isRereadingDue(db)) await session.change(() => forgetPartlyRead(db));
  await noteComingsAndGoings(session, new Set(listing));
  const settled = "SELECT path FROM sync_pieces WHERE state != 'rejected' OR retry_at > ?";
  const known = new Set(db.column<string>(settled, Date.now()));
  const unknown = listing.filter((path) => !known.has(path));
  const { guards, content } = inOrderOfMerging(requireAccount(db).key, unknown);
  const groups = inGroups([...guards, ...content]);
  const lastWithGuards = inGroups(guards).length - 1;

  const fetchGroup = (paths: string[] = []) => allFinished(paths.map((path) => fetchPiece(session, path)));
  let arrived = await fetchGroup(groups[0]);
  for (const index of groups.keys()) {
    session.report({ doing: 'receiving', fraction: index / groups.length });
    const next = fetchGroup(groups[index + 1]);
    await allFinished<unknown>([applyAll(session, arrived), next]);
    arrived = await next;
    // With most of the store still to come, there is little to write afresh yet. A scrub that fails stays owed.
    if (index === lastWithGuards && groups.slice(index + 1).flat().length > known.size)
      await session.scrubber.finish().catch(() => {});
  }
}

async function noteComingsAndGoings({ db, change }: SyncSession, listed: Set<string>): Promise<void> {
  const unlisted = (state: PieceState) => piecesIn(db, state).filter((path) => !listed.has(path));
  const gone = unlisted('live');
  const moot = unlisted('rejected');
  const back = piecesIn(db, 'missing').filter((path) => listed.has(path));
  if (gone.length + moot.length + back.length === 0) return;
  await change(() => {
    for (const path of gone) setState(db, path, 'missing');
    for (const path of moot) forgetPiece(db, path);
    for (const path of back) setState(db, path, 'live');
  });
}

/** Undefined if it has been replaced since it was listed. */
async function fetchPiece({ db, store }: SyncSession, path: string): Promise<Fetched | undefined> {
  try {
    const bytes = await store.get(path);
    return bytes && { path, ...(await unseal(requireAccount(db).key, path, bytes)) };
  } catch (error) {
    if (!isOfOneObject(error)) throw error;
    return { path, problem: error };
  }
}

/** Import is held only here, when the network has done its part. */
function applyAll({ db, change, importPauses }: SyncSession, pieces: (Fetched | undefined)[]): Promise<void> {
  return importPauses.during('sync applies changes', async () => {
    // One transaction, as each commit writes most pages of the index of message ids again.
    await change(() => {
      for (const piece of pieces) {
        if (piece && 'lines' in piece) apply(db, piece);
        else if (piece) reject(db, piece);
      }
    });
    await letOthersRun();
  });
}

function apply(db: WriteDb, { path, format, lines }: Unsealed): void {
  let records: ReplicaRecord[];
  try {
    records = lines.map(parseRecord);
  } catch {
    // Not `damaged`, which asks for the piece to be written again: its author would write the same.
    return reject(db, {
      path,
      problem: new AfterwordError('failed', 'It holds a line that is no record.'),
    });
  }
  collectChanges(db);
  const { outdated, hasFollowed } = mergeRecords(db, records);
  if (hasFollowed) collectChanges(db);
  else passOverChanges(db);

  const characters = lines.reduce((sum, line) => sum + line.length, 0);
  const isAddition = ({ type }: ReplicaRecord) => type === 'kept' || kindOf(path) === 'additions';
  const parts = records.map((record) => ({ ...partOf(record), addition: isAddition(record) }));
  // A record that we do not know shows a newer writer, whatever the header says.
  const hasUnknown = records.some(({ type }) => type === 'kept');
  const newest = Math.max(format, hasUnknown ? RECORD_FORMAT + 1 : 0);
  recordPiece(db, { path, state: 'live', parts, format: newest, characters, outdated });
  for (const record of records) dequeueIfSame(db, record, isAddition(record));
}

/** Keeps a computer that signs in with chats which the store already has from sending them all again. */
function dequeueIfSame(db: WriteDb, arrived: ReplicaRecord, isAddition: boolean): void {
  const part = queuedPart(db, partOf(arrived), isAddition);
  if (!part) return;
  const [own, more] = recordsOf(db, part);
  const sent = own && !more && splitByFormat(db, own)[isAddition ? 'addition' : 'first'];
  if (sent && isDeepStrictEqual(JSON.parse(JSON.stringify(sent)), arrived)) dequeue(db, part, isAddition);
}

/** Each wait is as long as all before it. */
function reject(db: WriteDb, { path, problem }: { path: string; problem: AfterwordError }): void {
  db.run(
    `INSERT INTO sync_pieces (path, state, since, retry_at, problem) VALUES (:path, 'rejected', :now, :now + :first, :problem)
     ON CONFLICT DO UPDATE SET problem = :problem, retry_at = :now + min(:first + abs(:now - since), :longest)`,
    {
      path,
      now: Date.now(),
      first: FIRST_RETRY_MS,
      longest: PATIENCE_MS,
      problem: JSON.stringify({ code: problem.code, reason: problem.message }),
    },
  );
}
