import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { nextRevision } from '../schema/revisions.ts';
import type { Stamp } from '../schema/revisions.ts';

type Value = string | number | null;

export interface Stamped {
  id: string;
  fields: Record<string, Value>;
  stamps: Partial<Record<string, Stamp>>;
}

const UNEDITED: Stamp = [0, ''];

/** Orders two lists by their first difference. */
export function compare(a: readonly (string | number)[], b: readonly (string | number)[]): number {
  for (const [index, left] of a.entries()) {
    const right = b[index] ?? left;
    if (left !== right) return left > right ? 1 : -1;
  }
  return 0;
}

export function readStamped(db: ReadDb, table: string, columns: string[], id: string): Stamped | undefined {
  const row = db.get<{ stamps: string }>(
    `SELECT ${['stamps', ...columns].join()} FROM ${table} WHERE id = ?`,
    id,
  );
  if (!row) return undefined;
  const { stamps, ...fields } = row;
  return { id, fields, stamps: JSON.parse(stamps) as Stamped['stamps'] };
}

/** The higher stamp wins. Under equal stamps a value beats none, and the lower value wins. */
function wins(arrived: Stamped, stored: Stamped, field: string): boolean {
  const order = compare(arrived.stamps[field] ?? UNEDITED, stored.stamps[field] ?? UNEDITED);
  if (order !== 0) return order > 0;
  const value = arrived.fields[field] ?? null;
  const held = stored.fields[field] ?? null;
  return value !== null && (held === null || value < held);
}

/** Merges into a row field by field, or adds the row. Returns the fields as they now are. */
export function mergeStamped(db: WriteDb, table: string, arrived: Stamped): Stamped['fields'] {
  const columns = Object.keys(arrived.fields);
  const stored = readStamped(db, table, columns, arrived.id);
  if (!stored) {
    insertStamped(db, table, arrived);
    return arrived.fields;
  }
  const won = columns.filter((field) => wins(arrived, stored, field));
  for (const field of won) {
    db.run(`UPDATE ${table} SET ${field} = ? WHERE id = ?`, arrived.fields[field], arrived.id);
    stored.fields[field] = arrived.fields[field] ?? null;
    stored.stamps[field] = arrived.stamps[field];
  }
  if (won.length > 0) {
    // Last, to replace any stamp that a trigger gave as if to a change made here.
    db.run(
      `UPDATE ${table} SET stamps = ?, revision = ? WHERE id = ?`,
      JSON.stringify(stored.stamps),
      nextRevision(db),
      arrived.id,
    );
  }
  return stored.fields;
}

export function insertStamped(db: WriteDb, table: string, { id, fields, stamps }: Stamped): void {
  const row = { id, ...fields, stamps: JSON.stringify(stamps), revision: nextRevision(db) };
  const columns = Object.keys(row);
  db.run(`INSERT INTO ${table} (${columns.join()}) VALUES (:${columns.join(', :')})`, row);
}

/** Changes a field so that the result beats the original on every device, but no later edit. */
export function amend(row: Stamped, field: string, value: Value): Stamped {
  if (value === row.fields[field]) return row;
  const [counter, device] = row.stamps[field] ?? UNEDITED;
  return {
    id: row.id,
    fields: { ...row.fields, [field]: value },
    stamps: { ...row.stamps, [field]: [counter + 1, device] },
  };
}
