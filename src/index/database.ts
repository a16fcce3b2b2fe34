import Sqlite from "libsql";
import { remember } from "../model/collections.js";
import { messageOf, systemCodeOf } from "../model/errors.js";
import { StoreFailure } from "./store-failure.js";

export type SqlValue = string | number | Uint8Array | null;

export const IN_MEMORY = ":memory:";
const LOCK_WAIT_MS = 5_000;
const DAMAGE = /CORRUPT|NOTADB|malformed|not a database|no such (table|column)|invalid fts5/;

/** One SQLite connection. Whatever goes wrong in it is thrown as a `StoreFailure`. */
export class Database {
  private readonly connection: Sqlite.Database;
  private readonly statements = new Map<string, Sqlite.Statement<[SqlValue[]]>>();

  constructor(readonly file: string) {
    this.connection = guarded(() => new Sqlite(file));
    this.script(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma synchronous = normal; pragma temp_store = memory`);
    this.script("pragma secure_delete = on");
  }

  script(sql: string): void {
    guarded(() => this.connection.exec(sql));
  }

  /** Gives the id of the row that it inserted. */
  run(sql: string, ...values: SqlValue[]): number {
    return Number(guarded(() => this.prepared(sql).run(values)).lastInsertRowid);
  }

  rows<Row>(sql: string, ...values: SqlValue[]): Row[] {
    return guarded(() => this.prepared(sql).all(values)) as Row[];
  }

  /** The only column of the first row. */
  value<T>(sql: string, ...values: SqlValue[]): T | undefined {
    return Object.values(this.rows<Record<string, T>>(sql, ...values)[0] ?? {})[0];
  }

  /** Holds the write lock from the start, so that what `work` reads stays true. */
  transaction<T>(work: () => T): T {
    this.script("begin immediate");
    try {
      const result = work();
      this.script("commit");
      return result;
    } finally {
      if (this.connection.inTransaction) this.script("rollback");
    }
  }

  close(): void {
    this.statements.clear();
    if (this.connection.open) this.connection.close();
  }

  private prepared(sql: string) {
    // libsql aborts the process if a statement is run on a closed connection.
    if (!this.connection.open) throw new Error("the index was closed");
    return remember(this.statements, sql, () => this.connection.prepare<[SqlValue[]]>(sql));
  }
}

function guarded<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new StoreFailure(messageOf(error), DAMAGE.test(`${systemCodeOf(error)} ${messageOf(error)}`));
  }
}
