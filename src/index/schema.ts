import { TERM_COUNTS } from "../syntax/indexing/terms.js";
import { Database } from "./database.js";
import { FORMAT } from "./format.js";
import { StoreFailure } from "./store-failure.js";

/** A column of `words` is named after how often its terms occur. */
export const WORD_COLUMNS = TERM_COUNTS.map((times) => `x${times}`);

const UNSTORED_TEXT = "content = '', contentless_delete = 1, tokenize = ascii";

// A changed file gets a new id and no id is used twice, so an id stands for one version of one file.
const TABLES = `
  create table files (
    id integer primary key autoincrement, path text not null unique,
    stamp text not null, hash text not null, language text not null, recipe text not null,
    skipped text, problem text, lines integer, calls integer, has_errors integer
  );
  create table contents (file integer primary key, imports text not null, outline blob not null, links blob not null);
  create table units (
    id integer primary key, name text not null collate nocase, category text not null, handle text not null,
    kind text not null, role text not null, owner text, length integer not null
  );
  create index units_by_name on units (name);
  create index files_skipped on files (skipped) where skipped is not null;
  create virtual table words using fts5 (${WORD_COLUMNS}, ${UNSTORED_TEXT}, detail = column);
  create virtual table postings using fts5vocab (words, instance);
  create virtual table terms using fts5vocab (words, row);
  create virtual table mentions using fts5 (names, ${UNSTORED_TEXT}, detail = none);
  create table state (revision integer not null);
  insert into state values (0);
  pragma user_version = ${FORMAT};
`;

/** Opens a store, and makes its tables if it is new. */
export function openDatabase(file: string): Database {
  const database = new Database(file);
  try {
    const formatOf = () => database.value<number>("pragma user_version");
    if (formatOf() === 0) {
      database.transaction(() => database.value("select count(*) from sqlite_schema") === 0 && database.script(TABLES));
    }
    if (formatOf() !== FORMAT) throw new StoreFailure(`it has format ${formatOf()}, not ${FORMAT}`, true);
    database.script("pragma journal_mode = wal");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}
