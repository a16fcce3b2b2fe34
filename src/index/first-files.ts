// While a large project is being indexed, a text search tells which files a question needs first.
import { uniqueBy } from "../model/collections.js";
import { findFiles } from "../search/ripgrep.js";
import type { Scope } from "../search/scope.js";
import { identifiersIn, patternOfTerm } from "../syntax/indexing/terms.js";
import type { Workspace } from "../workspace/workspace.js";

const SEARCHED_WORDS = 4;
const SHORTEST_WORD = 4;
const MOST_FILES = 500;

/** Every file whose text holds one of the names. */
export async function filesWithNames(workspace: Workspace, names: readonly string[], scope: Scope): Promise<string[]> {
  return (await findFiles(workspace, { ...scope, pattern: names })).files.map(({ path }) => path);
}

/** Every file that can have one of the search terms. */
export async function filesWithTerms(workspace: Workspace, terms: readonly string[], scope: Scope): Promise<string[]> {
  const query = { ...scope, pattern: terms.map(patternOfTerm), regex: true, ignoreCase: true };
  return (await findFiles(workspace, query)).files.map(({ path }) => path);
}

/** The files likeliest to answer a question, best first: those with the most of its rare words. */
export async function filesAbout(workspace: Workspace, question: string, scope: Scope): Promise<string[]> {
  const words = uniqueBy(identifiersIn(question), (word) => word.toLowerCase())
    .filter((word) => word.length >= SHORTEST_WORD)
    .sort((a, b) => b.length - a.length);
  const scores = new Map<string, number>();
  for (const pattern of words.slice(0, SEARCHED_WORDS)) {
    const { files } = await findFiles(workspace, { ...scope, pattern, ignoreCase: true });
    for (const { path, lines } of files) {
      scores.set(path, (scores.get(path) ?? 0) + Math.log1p(lines) / Math.sqrt(files.length));
    }
  }
  const ranked = [...scores].sort(([, a], [, b]) => b - a);
  return ranked.slice(0, MOST_FILES).map(([path]) => path);
}
