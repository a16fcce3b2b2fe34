import { inflateSync } from "node:zlib";
import { LRUCache } from "lru-cache";
import { messageOf } from "../model/errors.js";
import type { StoredImport, StoredLinks, StoredOutline, UnitRow } from "../syntax/indexing/summarize.js";
import { keyOfExport, keyOfName, PASSES_ON_ALL } from "../syntax/indexing/terms.js";
import type { Database, SqlValue } from "./database.js";
import { UNITS_PER_FILE } from "./format.js";
import { StoreFailure } from "./store-failure.js";
import type { SkipReason } from "./writer.js";

/** One version of a file that the index has read. */
export interface IndexedFile {
  id: number;
  path: string;
  hash: string;
  language: string;
  lines: number;
  calls: number;
}

/** A symbol, callback or region, with enough to find it in its file's outline. */
export interface Definition extends Omit<UnitRow, "byCount" | "owner"> {
  id: number;
  path: string;
  language: string;
  owner: string | null;
}

export interface DefinitionFilter {
  /** Kinds or roles. */
  kinds?: readonly string[];
  languages?: readonly string[];
  /** Files and folders, as results show them. */
  paths?: readonly string[];
}

export interface SkippedFile {
  path: string;
  skipped: SkipReason;
  problem: string | null;
}

export interface Totals {
  files: number;
  lines: number;
  definitions: number;
  callbacks: number;
  imports: number;
  callSites: number;
  filesWithErrors: number;
  languages: Record<string, number>;
}

/** A unit, how often it has a term, and how many terms it has. */
export type Posting = [id: number, times: number, length: number];

const CACHED_BYTES = 12_000_000;
const FILES = "select id, path, hash, language, lines, calls from files where skipped is null";
const STORED_COLUMNS = ["name", "category", "handle", "kind", "role", "owner", "length", "path", "language"];
const DEFINITION_COLUMNS = ["id", "position", ...STORED_COLUMNS];
const DEFINITIONS = `select u.id as id, u.id % ${UNITS_PER_FILE} as position, ${STORED_COLUMNS}`;
const UNITS_WITH_FILES = `units u cross join files f on f.id = u.id / ${UNITS_PER_FILE}`;
const FILES_WITH_UNITS = `
  files f cross join units u on u.id between f.id * ${UNITS_PER_FILE} and (f.id + 1) * ${UNITS_PER_FILE} - 1`;
/** The column's index ignores case, and the comparison must not. */
const IS_NAMED = "name = ? and name = ? collate binary";
const EACH = "(select value from json_each(?))";

/** All queries that read the store. */
export class StoreReader {
  private readonly unpacked = new LRUCache<string, { id: number; value: object }>({ maxSize: CACHED_BYTES });

  constructor(private readonly database: Database) {}

  /** Rises with every change, whichever process made it. */
  revision(): number {
    return this.database.value<number>("select revision from state") ?? 0;
  }

  file(path: string): IndexedFile | undefined {
    return this.database.rows<IndexedFile>(`${FILES} and path = ?`, path)[0];
  }

  /** In the order of their paths. */
  files({ languages, paths }: DefinitionFilter = {}): IndexedFile[] {
    const { sql, values } = conditionsOf({ languages, paths });
    return this.database.rows<IndexedFile>(`${FILES} ${sql} order by path`, ...values);
  }

  /** The files that use a name, and maybe some that use one like it. */
  filesMentioning(name: string): IndexedFile[] {
    const query = `${FILES} and id in (select rowid from mentions where mentions match ?) order by path`;
    return this.database.rows<IndexedFile>(query, `"${keyOfName(name)}"`);
  }

  /** The paths of the files that may export a name, directly or by re-exporting a whole module. */
  filesExporting(name: string): string[] {
    const query = "select path from files where id in (select rowid from mentions where mentions match ?)";
    const keys = `"${keyOfExport(name)}" OR "${PASSES_ON_ALL}"`;
    return this.database.rows<{ path: string }>(query, keys).map(({ path }) => path);
  }

  countMentions(name: string): number {
    return this.database.value("select count(*) from mentions where mentions match ?", `"${keyOfName(name)}"`) ?? 0;
  }

  skipped(...reasons: SkipReason[]): SkippedFile[] {
    const query = "select path, skipped, problem from files where skipped = ?";
    const files = reasons.flatMap((reason) => this.database.rows<SkippedFile>(query, reason));
    return files.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  /** The paths of the files that have syntax errors. */
  filesWithErrors(): string[] {
    return this.database.rows<IndexedFile>(`${FILES} and has_errors`).map(({ path }) => path);
  }

  outlineOf(file: IndexedFile): StoredOutline {
    return this.unpack(file, "outline") ?? { units: [] };
  }

  linksOf(file: IndexedFile): StoredLinks {
    return this.unpack(file, "links") ?? { links: [], sites: [], derivations: [] };
  }

  importsOf({ id }: IndexedFile): StoredImport[] {
    const json = this.database.value<string>("select imports from contents where file = ?", id);
    return undamaged(() => JSON.parse(json ?? "[]"));
  }

  /** The definitions of a name, by path. */
  named(name: string, filter: DefinitionFilter = {}): Definition[] {
    const { sql, values } = conditionsOf(filter);
    const query = `${DEFINITIONS} from ${UNITS_WITH_FILES} where ${IS_NAMED} ${sql} order by path, u.id`;
    return this.database.rows<Definition>(query, name, name, ...values);
  }

  countNamed(name: string): number {
    return this.database.value<number>(`select count(*) from units where ${IS_NAMED}`, name, name) ?? 0;
  }

  /** `countNamed` and `countMentions` for many names, in one query. */
  countsOfNames(names: readonly string[]): Map<string, { namesakes: number; users: number }> {
    const query = `
      select json_group_array(json_array(
        key,
        (select count(*) from units where name = each.key and name = each.key collate binary),
        (select count(*) from mentions where mentions match each.value)
      )) from json_each(?) as each`;
    const phrases = Object.fromEntries(names.map((name) => [name, `"${keyOfName(name)}"`]));
    const rows: [string, number, number][] = JSON.parse(this.database.value(query, JSON.stringify(phrases)) ?? "[]");
    return new Map(rows.map(([name, namesakes, users]) => [name, { namesakes, users }]));
  }

  /** The paths of the files in which some handle holds a word. */
  filesWithHandles(word: string, filter: DefinitionFilter): string[] {
    const { sql, values } = conditionsOf({ ...filter, kinds: [] });
    const query = `select distinct path from ${UNITS_WITH_FILES} where instr(handle, ?) > 0 ${sql}`;
    return this.database.rows<{ path: string }>(query, word, ...values).map(({ path }) => path);
  }

  /** The names of symbols that start with a text, in any case. */
  namesStarting(start: string, limit: number): string[] {
    const query = "select distinct name from units where name between ? and ? and category = 'symbol' limit ?";
    return this.database.rows<{ name: string }>(query, start, `${start}\u{10ffff}`, limit).map(({ name }) => name);
  }

  inFile(file: number, filter: DefinitionFilter): Definition[] {
    const { sql, values } = conditionsOf(filter);
    return this.database.rows<Definition>(
      `${DEFINITIONS} from ${FILES_WITH_UNITS} where f.id = ? ${sql}`,
      file,
      ...values,
    );
  }

  withIds(ids: readonly number[], filter: DefinitionFilter = {}): Definition[] {
    const { sql, values } = conditionsOf(filter);
    // One JSON text is read several times faster than as many rows.
    const query = `
      select json_group_array(json_object(${DEFINITION_COLUMNS.map((column) => `'${column}', ${column}`)}))
      from (${DEFINITIONS} from ${UNITS_WITH_FILES} where u.id in ${EACH} ${sql})`;
    return JSON.parse(this.database.value(query, JSON.stringify(ids), ...values) ?? "[]");
  }

  /** One page of the definitions, by path and position. */
  list(filter: DefinitionFilter, offset: number, limit: number): { definitions: Definition[]; total: number } {
    const { sql, values } = conditionsOf(filter);
    const matching = `from ${FILES_WITH_UNITS} where true ${sql}`;
    const page = `${DEFINITIONS} ${matching} order by path, u.id limit ? offset ?`;
    return {
      definitions: this.database.rows<Definition>(page, ...values, limit, offset),
      total: this.database.value<number>(`select count(*) ${matching}`, ...values) ?? 0,
    };
  }

  kinds(): string[] {
    return this.database.rows<{ kind: string }>("select distinct kind from units order by 1").map(({ kind }) => kind);
  }

  postings(term: string): Posting[] {
    const query = `
      select json_group_array(json_array(doc, cast(substr(col, 2) as integer), length))
      from postings cross join units on units.id = doc where term = ?`;
    return JSON.parse(this.database.value<string>(query, term) ?? "[]");
  }

  /** How many units have a term. */
  countHolders(term: string): number {
    return this.database.value<number>("select doc from terms where term = ?", term) ?? 0;
  }

  countUnits(): number {
    return this.database.value<number>("select count(*) from units") ?? 0;
  }

  /** The names that most symbols share. */
  namesakes(limit: number): { name: string; count: number }[] {
    return this.database.rows(
      `select name, count(*) as count from units where category = 'symbol'
       group by name collate binary having count > 1 order by count desc, name limit ?`,
      limit,
    );
  }

  totals(): Totals {
    const number = (query: string) => this.database.value<number>(query) ?? 0;
    const byLanguage = this.database.rows<{ language: string; files: number }>(
      "select language, count(*) as files from files where skipped is null group by 1 order by 2 desc, 1",
    );
    return {
      files: byLanguage.reduce((sum, { files }) => sum + files, 0),
      lines: number("select sum(lines) from files"),
      definitions: number("select count(*) from units where category = 'symbol'"),
      callbacks: number("select count(*) from units where category = 'callback'"),
      imports: number("select sum(json_array_length(imports)) from contents"),
      callSites: number("select sum(calls) from files"),
      filesWithErrors: number("select sum(has_errors) from files"),
      languages: Object.fromEntries(byLanguage.map(({ language, files }) => [language, files])),
    };
  }

  /** Undefined for a version that another process has just replaced. */
  private unpack<T>({ id, path }: IndexedFile, column: "outline" | "links"): T | undefined {
    // By path, so that each version of a file takes the place of the last.
    const key = `${column}:${path}`;
    const known = this.unpacked.get(key);
    if (known?.id === id) return known.value as T;
    const packed = this.database.value<ArrayBuffer>(`select ${column} from contents where file = ?`, id);
    if (!packed) return undefined;
    const json = undamaged(() => inflateSync(packed).toString());
    const value = JSON.parse(json);
    this.unpacked.set(key, { id, value }, { size: json.length });
    return value;
  }
}

function undamaged<T>(decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    throw new StoreFailure(messageOf(error), true);
  }
}

function conditionsOf({ kinds, languages, paths }: DefinitionFilter): { sql: string; values: SqlValue[] } {
  const inFolder = "path = value or (path > value || '/' and path < value || '0')";
  // Paths in further roots are absolute, so `.` means every relative path.
  const inFirstRoot = "value = '.' and path not like '/%' and path not like '_:/%'";
  const conditions = [
    { list: kinds, sql: "exists (select 1 from json_each(?) where value in (kind, role))" },
    { list: languages, sql: `language in ${EACH}` },
    { list: paths, sql: `exists (select 1 from (select value from json_each(?)) where ${inFolder} or ${inFirstRoot})` },
  ].filter(({ list }) => list?.length);
  return {
    sql: conditions.map(({ sql }) => `and ${sql}`).join(" "),
    values: conditions.map(({ list }) => JSON.stringify(list)),
  };
}
