import { existsSync } from "node:fs";
import path from "node:path";
import { Lines } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { foldersUpFrom } from "../../workspace/paths.js";
import { type Check, type Place, type ProjectProblem, valueIn } from "./check.js";

const INSTALLERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
/** A module or a global is not found, or a value has lost its type for that reason. */
const FOLLOWS =
  /^(?:2307 Cannot find module '[^.]|(?:2304|2552) Cannot find name '(?:[A-Z_]|(?:set|clear|before|after)[A-Z]|(?:global|console|fetch|expect\w*|assert\w*|vi|jest|cy)')|2339 .*'(?:ImportMeta|ErrorConstructor|\{\}|unknown)'|(?:2347|2503|2578|258[0-4]|259[1-3]|2664|2688|286[78]|287[45]|2882|700[56]|701[679]|7026|7031|7053|18046) )/;

const isInstalled = (name: string, from: string) =>
  foldersUpFrom(from).some((folder) => existsSync(path.join(folder, "node_modules", name)));

/** In a workspace of packages, the tools and types are often named only at the top. */
export const nodeModules: Check = async (place) => {
  const { parse } = await import("jsonc-parser");
  const problemsOf = (manifest: string): ProjectProblem[] => {
    const folder = path.dirname(manifest);
    const data: unknown = parse(place.text(manifest) ?? "");
    const names = ["dependencies", "devDependencies"].flatMap((key) => Object.keys(valueIn(data, key)));
    const missing = names.filter((name) => !isInstalled(name, folder));
    if (missing.length > 0 && place.above(".pnp.cjs").length > 0) {
      const text = "Yarn's Plug'n'Play hides the dependencies; set `nodeLinker: node-modules` and run `yarn install`";
      return [{ text, explains: FOLLOWS }];
    }
    const installer = Object.entries(INSTALLERS).find(([lock]) => place.above(lock).length > 0)?.[1] ?? "npm";
    return place.notInstalled(manifest, missing, `run \`${installer} install\``, FOLLOWS);
  };
  const found = place.above("package.json").flatMap((manifest) => place.shared(manifest, () => problemsOf(manifest)));
  return found.slice(-1);
};

export const tsconfig: Check = (place) => {
  const [nearest] = place.above("tsconfig.json", "jsconfig.json");
  return nearest ? place.shared(nearest, () => configProblems(place, nearest, new Set())) : [];
};

/** Follows `extends`. A base from a package is left to the check of dependencies. */
async function configProblems(place: Place, file: string, seen: Set<string>): Promise<ProjectProblem[]> {
  const text = seen.has(file) ? undefined : place.text(file);
  if (text === undefined) return [];
  seen.add(file);
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: { error: number; offset: number; length: number }[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const problem = (cause: string) => ({
    text: `${place.shown(file)} ${cause}, so its options may not hold; correct it`,
  });
  const [first] = errors;
  if (first) {
    const cause = wordsOf(printParseErrorCode(first.error)).join(" ");
    return [problem(`does not parse (${cause} on line ${new Lines(text).lineAt(first.offset)})`)];
  }
  const bases = [Reflect.get(Object(data), "extends")].flat().filter((base) => /^\.\.?[/\\]/.test(String(base)));
  const problems = bases.map((base) => {
    const named = path.resolve(path.dirname(file), String(base));
    const found = [named, `${named}.json`].find((each) => existsSync(each));
    return found ? configProblems(place, found, seen) : [problem(`extends ${base}, which does not exist`)];
  });
  return (await Promise.all(problems)).flat();
}
