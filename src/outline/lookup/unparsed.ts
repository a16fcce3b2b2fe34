// Notes for index answers that may be incomplete because of parse errors.
import type { DefinitionFilter } from "../../index/reader.js";
import { someOf } from "../../index/view.js";
import { holds } from "../../model/lines.js";
import { count } from "../../model/text.js";
import { findFiles } from "../../search/ripgrep.js";
import type { Indexed } from "../indexed.js";
import type { Outline } from "../outline.js";
import { syntaxOutline } from "../outline-of.js";

/** The most files to parse. Further ones are listed without being checked. */
const MAX_FILES_EXAMINED = 20;

function damagedFiles({ view: { store } }: Indexed, filter: DefinitionFilter): string[] {
  const damaged = store.filesWithErrors();
  if (damaged.length === 0 || (!filter.paths && !filter.languages)) return damaged;
  const allowed = new Set(store.files(filter).map(({ path }) => path));
  return damaged.filter((path) => allowed.has(path));
}

/** For a query with no name, which any file with parse errors could affect. */
export function unparsedFiles(index: Indexed, filter: DefinitionFilter): string[] {
  const paths = damagedFiles(index, filter);
  return paths.length > 0
    ? [`entries may be missing where ${count(paths.length, "file")} did not parse: ${someOf(paths.toSorted())}`]
    : [];
}

/** A gap if the name occurs in code that did not parse. */
export async function unparsedMentions(
  index: Indexed,
  [word]: readonly string[] = [],
  filter: DefinitionFilter,
): Promise<string[]> {
  const { call } = index;
  const damaged = new Set(damagedFiles(index, filter));
  if (word === undefined || damaged.size === 0 || call.signal.aborted) return [];
  const query = { pattern: [word], wholeWord: true, accept: (path: string) => damaged.has(path), signal: call.signal };
  const paths = (await findFiles(call.engine.workspace, query)).files.map(({ path }) => path).sort();
  const examined = await Promise.all(
    paths.slice(0, MAX_FILES_EXAMINED).map(async (path) => {
      const file = call.snapshot.tryRead(path);
      return file.ok ? suspectPlaces(await syntaxOutline(call, file.value), word).slice(0, 1) : [];
    }),
  );
  const places = [...examined.flat(), ...paths.slice(MAX_FILES_EXAMINED)];
  return places.length > 0 ? [`${word} may be defined in code that does not parse: ${someOf(places)}`] : [];
}

/** Occurrences on lines with a parse error, other than comments, known definitions and known uses in a function. */
function suspectPlaces({ file: { path, text, lines }, facts, units }: Outline, word: string): string[] {
  if (!facts) return [path];
  const damage = facts.errors.map(({ start, end }) => ({
    start: lines.startOf(lines.lineAt(start)),
    end: lines.endOf(lines.lineAt(Math.max(start, end - 1))),
  }));
  const explained = [...facts.comments, ...facts.flow.uses.filter(({ fn }) => fn > 0)];
  const pattern = new RegExp(`(?<![\\w$])${word.replace(/[^\p{L}\p{N}_]/gu, "[$&]")}(?![\\w$])`, "g");
  return [...text.matchAll(pattern)]
    .filter(({ index }) => damage.some((span) => holds(span, index)))
    .filter(({ index }) => !explained.some((span) => holds(span, index)))
    .filter(({ index }) => !units.some(({ nameAt, name }) => nameAt <= index && index < nameAt + name.length))
    .map(({ index }) => `${path}:${lines.lineAt(index)}`);
}
