import type { FileSummary } from "../syntax/indexing/summarize.js";
import type { Database } from "./database.js";
import { unitId } from "./format.js";
import { WORD_COLUMNS } from "./schema.js";

/** `failed` leaves a gap in every answer. The others are left out on purpose. */
export type SkipReason = "minified" | "generated" | "binary" | "failed";

/** The data that tells whether a stored file is up to date. */
export interface Version {
  path: string;
  /** Its inode, size and times. Empty if it changed too recently for these to be reliable. */
  stamp: string;
  hash: string;
  language: string;
  /** A digest of the grammar, queries and models that it was read with. */
  recipe: string;
}

export interface StoredVersion extends Version {
  id: number;
}

export interface FileRecord extends Version {
  summary?: FileSummary;
  skipped?: SkipReason;
  problem?: string;
}

const VERSIONS = "select id, path, stamp, hash, language, recipe from files";
// Without `or fail` a statement opens a savepoint, at which FTS5 writes all its pending words as a new segment.
const NEXT_REVISION = "update or fail state set revision = revision + 1";

/** All changes to a store. Each is made inside `write`. */
export class StoreWriter {
  private hasForgotten = false;

  constructor(private readonly database: Database) {}

  write(work: () => void): void {
    this.database.transaction(work);
  }

  versionOf(path: string): StoredVersion | undefined {
    return this.database.rows<StoredVersion>(`${VERSIONS} where path = ?`, path)[0];
  }

  /** One page of the files, in the order of their paths. */
  versionsAfter(path: string, limit: number): StoredVersion[] {
    return this.database.rows<StoredVersion>(`${VERSIONS} where path > ? order by path limit ?`, path, limit);
  }

  restamp(id: number, stamp: string): void {
    this.database.run("update files set stamp = ? where id = ?", stamp, id);
  }

  add({ path, stamp, hash, language, recipe, summary, skipped, problem }: FileRecord): void {
    const file = this.database.run(
      `insert or fail into files (path, stamp, hash, language, recipe, skipped, problem, lines, calls, has_errors)
       values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[path, stamp, hash, language, recipe, skipped ?? null, problem ?? null],
      ...[summary?.lines ?? 0, summary?.calls ?? 0, Number(summary?.hasErrors ?? false)],
    );
    if (summary) this.addSummary(file, summary);
    this.database.run(NEXT_REVISION);
  }

  remove(file: number): void {
    const { database } = this;
    const range = [unitId(file, 0), unitId(file + 1, 0) - 1];
    for (const { id } of database.rows<{ id: number }>("select id from units where id between ? and ?", ...range)) {
      database.run("delete from words where rowid = cast(? as integer)", id);
    }
    database.run("delete from units where id between ? and ?", ...range);
    database.run("delete from mentions where rowid = cast(? as integer)", file);
    database.run("delete from contents where file = ?", file);
    database.run("delete from files where id = ?", file);
    database.run(NEXT_REVISION);
  }

  /** Removes a file that is gone or may no longer be read. Its words stay on disk until the next `purge`. */
  forget(file: number): void {
    this.remove(file);
    this.hasForgotten = true;
  }

  /** FTS5 only marks a row as deleted, and the log keeps old pages. This rewrites both, outside `write`. */
  purge(): void {
    if (!this.hasForgotten) return;
    this.hasForgotten = false;
    this.write(() => {
      for (const table of ["words", "mentions"])
        this.database.script(`insert into ${table} (${table}) values ('optimize')`);
    });
    this.database.script("pragma wal_checkpoint(truncate)");
  }

  private addSummary(file: number, { imports, outline, links, mentions, units }: FileSummary): void {
    const { database } = this;
    database.run("insert into contents values (?, ?, ?, ?)", file, JSON.stringify(imports), outline, links);
    database.run("insert into mentions (rowid, names) values (?, ?)", file, mentions);
    const insertWords = `insert into words (rowid, ${WORD_COLUMNS}) values (?${", ?".repeat(WORD_COLUMNS.length)})`;
    for (const { position, name, category, handle, kind, role, owner, length, byCount } of units) {
      const id = unitId(file, position);
      const row = [id, name, category, handle, kind, role, owner ?? null, length];
      database.run("insert into units values (?, ?, ?, ?, ?, ?, ?, ?)", ...row);
      database.run(insertWords, id, ...byCount);
    }
  }
}
