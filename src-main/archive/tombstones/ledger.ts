import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '#shared/errors.ts';
import { openForWriting } from '../../platform/database/database.ts';
import type { ReadDb } from '../../platform/database/database.ts';

// A second, tiny database with a copy of the tombstones and rules. Should the first be lost, a restore reads this
// one, and so does not bring back what was erased after the backup was made.

const TABLES = ['tombstones', 'forget_rules'];

export function ledgerBeside(database: string): string {
  return path.join(path.dirname(database), 'erasures.db');
}

/** Adds what was erased after a revision. A ledger that is missing or damaged is made anew. */
export function updateLedger(db: ReadDb, key: Uint8Array, after: number): void {
  const file = ledgerBeside(db.connection.name);
  try {
    copyErasures(db, file, key, after);
  } catch (error) {
    if (!/^(damaged|SQLITE_(CORRUPT|NOTADB))/.test(codeOf(error) ?? '')) throw error;
    fs.rmSync(file);
    copyErasures(db, file, key, after);
  }
}

function copyErasures(db: ReadDb, file: string, key: Uint8Array, after: number): void {
  const ledger = openForWriting(file, key);
  try {
    ledger.transaction(() => {
      for (const table of TABLES) {
        const definition = 'SELECT sql FROM sqlite_schema WHERE name = ?';
        const isNew = !ledger.value(definition, table);
        if (isNew) ledger.run(db.value<string>(definition, table) as string);
        for (const row of db.all<object>(`SELECT * FROM ${table} WHERE revision > ?`, isNew ? -1 : after))
          ledger.copyIn(table, row);
      }
    });
  } finally {
    ledger.close();
  }
}
