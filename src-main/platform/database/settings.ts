import type { ReadDb, WriteDb } from './database.ts';

export interface Setting<Value> {
  read(db: ReadDb): Value;
  write(db: WriteDb, value: Value): void;
}

/** A JSON value that belongs to this computer: encrypted with the workspace, never synced. */
export function setting<Value>(name: string, initial: Value): Setting<Value> {
  return {
    read(db) {
      const json = db.value<string>('SELECT value FROM settings WHERE name = ?', name);
      return json === undefined ? initial : (JSON.parse(json) as Value);
    },
    write(db, value) {
      db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', name, JSON.stringify(value));
    },
  };
}

/** Random, and set by the first migration. */
export const deviceId = setting('device-id', '');
