import type { ReadDb, WriteDb } from '../../platform/database/database.ts';
import { deviceId } from '../../platform/database/settings.ts';
import { nextRevision } from './revisions.ts';

// Fields that can change on any device merge one by one. Their tables have `id`, `stamps` and `revision`.

/** Says when and where a field was edited. Between two edits the higher stamp wins. */
export type Stamp = [counter: number, deviceId: string];
type Value = string | number | null;

export interface Stamped {
  id: string;
  /** One that is left out is unknown to the sender. */
  fields: Partial<Record<string, Value>>;
  stamps: Partial<Record<string, Stamp>>;
}

const UNEDITED: Stamp = [0, ''];

/** Fields whose old value must not stay in the sync store, once there was one. */
const WORDED = new Set(['chats agent_title', 'chats chosen_title', 'projects name']);

function setField(
  db: WriteDb,
  table: string,
  row: Stamped,
  field: string,
  value: Value,
  stamp?: Stamp,
): void {
  const old = row.fields[field] ?? null;
  const retracts =
    old !== value && (field === 'kept_for' || (old !== null && WORDED.has(`${table} ${field}`)));
  row.fields[field] = value;
  row.stamps[field] = stamp;
  db.run(
    `UPDATE ${table} SET ${field} = :value, stamps = :stamps, revision = :revision
      ${retracts ? ', retracted = :revision' : ''} WHERE id = :id`,
    { value, stamps: JSON.stringify(row.stamps), revision: nextRevision(db), id: row.id },
  );
}

/** Sets a field as an edit made here and now. */
export function editField(db: WriteDb, table: string, id: string, field: string, value: Value): void {
  const row = readStamped(db, table, [field], id);
  if (!row) return;
  // The clock lets the later edit win between devices; the increment keeps a slow clock from losing.
  const [previous] = row.stamps[field] ?? UNEDITED;
  setField(db, table, row, field, value, [Math.max(Date.now(), previous + 1), deviceId.read(db)]);
}

/** Sets a field to what a source says. Filling in an unknown is no edit, and needs no stamp. */
export function learnField(db: WriteDb, table: string, id: string, field: string, value: Value): void {
  const row = readStamped(db, table, [field], id);
  if (!row || row.fields[field] === value) return;
  if (row.fields[field] === null) setField(db, table, row, field, value, row.stamps[field]);
  else editField(db, table, id, field, value);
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

/** Merges into a row field by field, or adds the row with these other columns. Gives the fields as they now are. */
export function mergeStamped(db: WriteDb, table: string, arrived: Stamped, others = {}): Stamped['fields'] {
  const { id, fields, stamps } = arrived;
  const stored = readStamped(db, table, Object.keys(fields), id);
  if (!stored) {
    db.insert(table, {
      id,
      ...others,
      ...fields,
      stamps: JSON.stringify(stamps),
      revision: nextRevision(db),
    });
    return fields;
  }
  for (const [field, value = null] of Object.entries(fields))
    if (wins(arrived, stored, field)) setField(db, table, stored, field, value, stamps[field]);
  return stored.fields;
}
