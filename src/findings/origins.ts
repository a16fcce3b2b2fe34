import type { Call } from "../engine/call.js";
import { escapedForRegex, wordsOf } from "../model/text.js";
import { findFiles } from "../search/ripgrep.js";

const MOST_ORIGINS = 60;
const ROUTE_HANDLER = /\(_?req(uest)?\b[^()]*,\s*_?res(ponse)?\b/;

/**
 * The files in which a short-lived value can start: those that name one, or a library which has one. Following values from
 * there finds the bugs of a file that is only on the way. For a file of route handlers, they are also those that
 * import a router which may lose a handler's error. The nearest ones are taken where there are many.
 */
export async function originsFor({ engine, snapshot, signal }: Call, paths: readonly string[]): Promise<string[]> {
  const { languages, workspace } = engine;
  const models = new Set(paths.flatMap((path) => languages.forPath(path)?.models ?? []));
  const withLifetimes = [...models].filter(({ symbols }) =>
    Object.values(symbols).some(({ lifetime }) => lifetime && !lifetime.ambient),
  );
  const modules = withLifetimes.flatMap(({ modules = [] }) => modules);
  if (modules.length === 0) return [];
  // Also search for the library's type names, which a project may re-export. One-word names would match everywhere.
  const types = withLifetimes.flatMap(({ symbols }) =>
    Object.keys(symbols).filter((name) => symbols[name]?.lifetime && wordsOf(name).length > 1),
  );
  const routers = [...models]
    .filter(({ symbols }) => Object.values(symbols).some(({ contained, fixedIn }) => contained && fixedIn))
    .flatMap(({ modules = [] }) => modules.flatMap((name) => [`"${name}"`, `'${name}'`]));
  const hasHandlers = (path: string) => {
    const file = snapshot.tryRead(path);
    return file.ok && ROUTE_HANDLER.test(file.value.text);
  };
  const wanted = routers.length > 0 && paths.length < MOST_ORIGINS && paths.some(hasHandlers) ? routers : [];
  const pattern = [...modules, ...types, ...wanted].map(escapedForRegex).join("|");
  const files = (await findFiles(workspace, { pattern, regex: true, signal })).files.map(({ path }) => path);
  const asked = new Set(paths);
  const strategies = new Set(paths.map((path) => languages.forPath(path)?.modules?.strategy));
  strategies.delete(undefined);
  const isTest = (path: string) => languages.roles.roleOf(path) === "test";
  const asksOfTests = paths.some(isTest);
  const [anchor = ""] = paths;
  const nearness = (path: string) => [...path].findIndex((character, index) => character !== anchor[index]);
  return files
    .filter((path) => !asked.has(path) && strategies.has(languages.forPath(path)?.modules?.strategy))
    .filter((path) => asksOfTests || !isTest(path))
    .sort((a, b) => nearness(b) - nearness(a))
    .slice(0, MOST_ORIGINS)
    .sort();
}
