import type { Part } from '../../archive/replica/read.ts';
import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { enqueue, WIDENING } from './unsent.ts';

/**
 * - `writing`: made here, and perhaps not yet whole in the store.
 * - `live`: in the store, and merged into this workspace.
 * - `missing`: was live. Most likely another device has replaced it.
 * - `rejected`: could not be read.
 * - `retired`: what it held is in the outbox. It is deleted once that has been sent.
 * - `lingering`: deleted, but the store has kept old versions of it.
 */
export type PieceState = 'writing' | 'live' | 'missing' | 'rejected' | 'retired' | 'lingering';

/** How long a missing piece's replacement may take to arrive before we write one ourselves. */
export const PATIENCE_MS = 10 * 60_000;

interface Piece {
  path: string;
  state: PieceState;
  parts: Part[];
  characters: number;
  outdated?: boolean;
}

export function recordPiece(db: WriteDb, { path, state, parts, characters, outdated }: Piece): void {
  forgetPiece(db, path);
  const key = db.run(
    'INSERT INTO sync_pieces (path, state, characters, outdated) VALUES (?, ?, ?, ?)',
    path,
    state,
    characters,
    outdated ? 1 : 0,
  ).lastInsertRowid;
  for (const { type, id, first, last } of parts) {
    db.run(`INSERT INTO sync_holdings VALUES (?, ?, ?, ?, ?) ${WIDENING}`, key, type, id, first, last);
  }
}

export function forgetPiece(db: WriteDb, path: string): void {
  const key = db.value<number>('DELETE FROM sync_pieces WHERE path = ? RETURNING key', path);
  db.run('DELETE FROM sync_holdings WHERE piece = ?', key ?? null);
}

export function piecesIn(db: ReadDb, state: PieceState): string[] {
  return db.column<string>('SELECT path FROM sync_pieces WHERE state = ? ORDER BY path', state);
}

export function setState(db: WriteDb, path: string, state: PieceState): void {
  db.run('UPDATE sync_pieces SET state = ?, since = ? WHERE path = ?', state, Date.now(), path);
}

/** Has the pieces that a condition selects written again from the workspace, which holds all of them that may stay. */
export function retire(db: WriteDb, condition: string, ...values: unknown[]): void {
  const pieces = `SELECT key FROM sync_pieces WHERE ${condition}`;
  enqueue(db, `SELECT type, id, first, last FROM sync_holdings WHERE piece IN (${pieces})`, ...values);
  db.run(`DELETE FROM sync_holdings WHERE piece IN (${pieces})`, ...values);
  db.run(`UPDATE sync_pieces SET state = 'retired' WHERE ${condition}`, ...values);
}

export function longMissing(db: ReadDb): string[] {
  const sql = "SELECT path FROM sync_pieces WHERE state = 'missing' AND since <= ?";
  return db.column<string>(sql, Date.now() - PATIENCE_MS);
}

/** A missing file never means deletion: whatever no later piece has taken over is sent again. */
export function makeUpFor(db: WriteDb, path: string): void {
  const heirs = `SELECT 1 FROM sync_holdings AS heir JOIN sync_pieces ON sync_pieces.key = heir.piece
    WHERE heir.id = lost.id AND heir.type = lost.type AND heir.piece > lost.piece AND state = 'live'`;
  const orphans = `SELECT 1 FROM chats JOIN entries ON chat = chats.key
    WHERE chats.id = lost.id AND position BETWEEN lost.first AND lost.last
      AND NOT EXISTS (${heirs} AND position BETWEEN heir.first AND heir.last)`;
  enqueue(
    db,
    `SELECT type, id, first, last FROM sync_holdings AS lost
     WHERE piece = (SELECT key FROM sync_pieces WHERE path = ?) AND (NOT EXISTS (${heirs}) OR EXISTS (${orphans}))`,
    path,
  );
  forgetPiece(db, path);
}

/** For when their replacements cannot be waited for. */
export function makeUpForAllMissing(db: WriteDb): void {
  for (const path of piecesIn(db, 'missing')) makeUpFor(db, path);
}

export function clearLedger(db: WriteDb): void {
  db.run('DELETE FROM sync_holdings');
  db.run('DELETE FROM sync_pieces');
}

/** Has a project's earlier names leave the store. If it was ever private, any piece of chats may hold a copy. */
export function outdateProject(db: WriteDb, id: string): void {
  db.run(
    `UPDATE sync_pieces SET outdated = 1
     WHERE key IN (SELECT piece FROM sync_holdings WHERE type = 'projects' AND id = :id)
       OR path LIKE '%/chats-%' AND (SELECT stamps -> '$.private' NOT NULL FROM projects WHERE id = :id)`,
    { id },
  );
}
