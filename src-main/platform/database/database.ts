import Sqlite from 'better-sqlite3';
import { AfterwordError, codeOf } from '#shared/errors.ts';
import { sqliteAccess } from '../workspace/disk.ts';

type Connection = InstanceType<typeof Sqlite>;

/** SQL for "is one of these", given the list as JSON. */
export const AMONG = 'IN (SELECT value FROM json_each(?))';

/** A connection that keeps its prepared statements. Row types are the caller's promise. */
export class ReadDb {
  readonly #statements = new Map<string, Sqlite.Statement>();
  readonly connection: Connection;

  constructor(connection: Connection) {
    this.connection = connection;
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.prepare(sql)
      .pluck(false)
      .get(...values) as Row | undefined;
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepare(sql)
      .pluck(false)
      .all(...values) as Row[];
  }

  /** The first column of the first row. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return this.prepare(sql)
      .pluck()
      .get(...values) as Value | undefined;
  }

  /** The first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.prepare(sql)
      .pluck()
      .all(...values) as Value[];
  }

  /** All of `work` sees one snapshot, and all or none of its changes are kept. */
  transaction<Result>(work: () => Result): Result {
    return this.connection.transaction(work)();
  }

  close(): void {
    this.connection.close();
  }

  protected prepare(sql: string): Sqlite.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.connection.prepare(sql)));
    return statement;
  }
}

export class WriteDb extends ReadDb {
  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    return this.prepare(sql).run(...values);
  }

  /** Puts in a row that `SELECT *` gave, unless the table has it already. */
  copyIn(table: string, row: object): void {
    const columns = Object.keys(row);
    this.run(
      `INSERT INTO ${table} (${columns.join()}) VALUES (:${columns.join(', :')}) ON CONFLICT DO NOTHING`,
      row,
    );
  }
}

export function openForReading(file: string, key: Uint8Array): ReadDb {
  const connection = connect(file, key);
  connection.pragma('query_only = ON');
  return new ReadDb(connection);
}

export function openForWriting(file: string, key: Uint8Array): WriteDb {
  const connection = connect(file, key);
  connection.pragma('journal_mode = WAL');
  connection.pragma('synchronous = NORMAL');
  // A checkpoint decrypts and encrypts each page again. Waiting for 64 MB does that once for pages that keep changing.
  connection.pragma('wal_autocheckpoint = 16000');
  connection.pragma('journal_size_limit = 4000000');
  connection.pragma('secure_delete = ON');
  connection.pragma('foreign_keys = ON');
  return new WriteDb(connection);
}

function connect(file: string, key: Uint8Array): Connection {
  const { address, pragmas } = sqliteAccess(file);
  const connection = new Sqlite(address, { timeout: 10_000 });
  try {
    for (const pragma of pragmas) connection.pragma(pragma);
    // Plain SQLite ignores both pragmas without a word, and would store everything in the clear.
    if (connection.pragma("cipher = 'chacha20'", { simple: true }) !== 'chacha20') {
      throw new AfterwordError('failed', 'This build of SQLite cannot encrypt. Reinstall Afterword.');
    }
    connection.pragma(`key = "x'${Buffer.from(key).toString('hex')}'"`);
    connection.pragma('temp_store = MEMORY');
    connection.pragma('cache_size = -32000');
    return connection;
  } catch (error) {
    connection.close();
    if (codeOf(error) !== 'SQLITE_NOTADB') throw error;
    throw new AfterwordError('damaged', `${file} is damaged or belongs to another key. Restore a backup.`);
  }
}

/** The column `n` of a query. One JSON value crosses from SQLite several times faster than as many rows. */
export function numbers(db: ReadDb, sql: string, ...values: unknown[]): number[] {
  return JSON.parse(
    db.value<string>(`SELECT json_group_array(n) FROM (${sql})`, ...values) ?? '[]',
  ) as number[];
}
