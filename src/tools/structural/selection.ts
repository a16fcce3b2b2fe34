// Selects the files for ast-grep, and explains an empty selection.
import type { Call } from "../../engine/call.js";
import { groupBy } from "../../model/collections.js";
import type { Dialects } from "../../search/ast-grep/dialects.js";
import { listFiles, type Omissions } from "../../search/ripgrep.js";
import { globTest } from "../../workspace/globs.js";
import { namedFiles } from "../common/arguments.js";

const NAMED_LANGUAGES = 6;
const LISTED_GAPS = 4;

export interface Choice {
  paths?: readonly string[];
  globs?: readonly string[];
  /** A canonical name from `Dialects.named`. */
  language?: string;
  noIgnore?: boolean;
  /** Also the files that only Sightline's grammars parse, which a preset can search by their facts. */
  anyGrammar?: boolean;
}

export interface Selection extends Omissions {
  /** Each with its language. */
  files: Map<string, string>;
}

export async function selectFiles(call: Call, dialects: Dialects, choice: Choice): Promise<Selection> {
  const { paths, globs, language, noIgnore, anyGrammar } = choice;
  const passesGlobs = globTest(globs);
  // A file that is named explicitly needs no known extension.
  const named = new Map(namedFiles(call, paths).map((path) => [path, languageByText(call, path) ?? language]));
  const languageOf = (path: string) => {
    const own = dialects.ofFile(path, language) ?? named.get(path) ?? call.engine.languages.forPath(path)?.name;
    return own && (anyGrammar || dialects.has(own)) && dialects.searchedAs(own, language).length > 0 ? own : undefined;
  };
  const accept = (path: string) => languageOf(path) !== undefined && passesGlobs(path);
  const { files, gaps, remarks } = await listFiles(call.engine.workspace, {
    paths,
    accept,
    noIgnore,
    signal: call.signal,
  });
  return { gaps, remarks, files: new Map(files.map((path) => [path, languageOf(path) ?? ""])) };
}

function languageByText({ engine, snapshot }: Call, path: string): string | undefined {
  const file = snapshot.tryRead(path);
  return file.ok ? engine.languages.of(file.value)?.name : undefined;
}

/** Finds which option made the selection empty. */
export async function whyNoFiles(call: Call, dialects: Dialects, choice: Choice): Promise<string> {
  const kind = choice.language ? `${choice.language} file` : "file that ast-grep can parse";
  const { gaps } = await selectFiles(call, dialects, choice);
  if (gaps.length > 0) return `every ${kind} there was skipped`;
  const filesWith = async (change: Choice) => (await selectFiles(call, dialects, { ...choice, ...change })).files;
  const [unglobbed] = choice.globs?.length ? (await filesWith({ globs: [] })).keys() : [];
  if (unglobbed) return `the globs leave out every ${kind}, such as ${unglobbed}`;
  const [ignored] = choice.noIgnore ? [] : (await filesWith({ noIgnore: true })).keys();
  if (ignored) return `ignore rules leave out every ${kind}, such as ${ignored}; name it or its folder in paths`;
  const others = choice.language ? await filesWith({ language: undefined }) : new Map<string, string>();
  const tally = [...groupBy(others.values(), (language) => language)]
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, NAMED_LANGUAGES)
    .map(([language, files]) => `${language} (${files.length})`);
  const where = choice.paths?.length ? "the paths hold" : "the project holds";
  return `${where} no ${kind}${tally.length > 0 ? `, only ${tally.join(", ")}` : ""}`;
}

/** Shortens a list of gaps, since a search of many files can have one in each. */
export function fewGaps(gaps: readonly string[]): string[] {
  const distinct = [...new Set(gaps)];
  if (distinct.length <= LISTED_GAPS + 1) return distinct;
  return [...distinct.slice(0, LISTED_GAPS), `${distinct.length - LISTED_GAPS} more gaps like these`];
}

export const OUT_OF_TIME = "the call ran out of time (limits.callMs), so only some files were searched; narrow paths";
