import { existsSync } from "node:fs";
import path from "node:path";
import { Lines } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { foldersUpFrom } from "../../workspace/paths.js";
import { type Check, type CheckContext, type ProjectProblem, valueIn } from "./check.js";

const INSTALLERS = { "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun" };
/** TypeScript errors that missing packages cause: an unknown module or global, or a value that became untyped. */
const CAUSED_ERRORS =
  /^(?:2307 Cannot find module '[^.]|(?:2304|2552) Cannot find name '(?:[A-Z_]|(?:set|clear|before|after)[A-Z]|(?:global|console|fetch|expect\w*|assert\w*|vi|jest|cy)')|2339 .*'(?:ImportMeta|ErrorConstructor|\{\}|unknown)'|(?:2347|2503|2578|258[0-4]|259[1-3]|2664|2688|286[78]|287[45]|2882|700[56]|701[679]|7026|7031|7053|18046) )/;

const isInstalled = (name: string, from: string) =>
  foldersUpFrom(from).some((folder) => existsSync(path.join(folder, "node_modules", name)));

/** In a monorepo, tools and types are often listed only in the top `package.json`, so every one above is checked. */
export const nodeModules: Check = async (context) => {
  const { parse } = await import("jsonc-parser");
  const problemsOf = (manifest: string): ProjectProblem[] => {
    const folder = path.dirname(manifest);
    const data: unknown = parse(context.text(manifest) ?? "");
    const names = ["dependencies", "devDependencies"].flatMap((key) => Object.keys(valueIn(data, key)));
    const missing = names.filter((name) => !isInstalled(name, folder));
    if (missing.length > 0 && context.above(".pnp.cjs").length > 0) {
      const text = "Yarn's Plug'n'Play hides the dependencies; set `nodeLinker: node-modules` and run `yarn install`";
      return [{ text, explains: CAUSED_ERRORS }];
    }
    const installer = Object.entries(INSTALLERS).find(([lock]) => context.above(lock).length > 0)?.[1] ?? "npm";
    return context.notInstalled(manifest, missing, `run \`${installer} install\``, CAUSED_ERRORS);
  };
  const found = context
    .above("package.json")
    .flatMap((manifest) => context.shared(manifest, () => problemsOf(manifest)));
  return found.slice(-1);
};

export const tsconfig: Check = (context) => {
  const [nearest] = context.above("tsconfig.json", "jsconfig.json");
  return nearest ? context.shared(nearest, () => configProblems(context, nearest, new Set())) : [];
};

/** Follows `extends`, except into packages, which the `node-modules` check covers. */
async function configProblems(context: CheckContext, file: string, seen: Set<string>): Promise<ProjectProblem[]> {
  const text = seen.has(file) ? undefined : context.text(file);
  if (text === undefined) return [];
  seen.add(file);
  const { parse, printParseErrorCode } = await import("jsonc-parser");
  const errors: { error: number; offset: number; length: number }[] = [];
  const data: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const problem = (cause: string) => ({
    text: `${context.shown(file)} ${cause}, so its options may not apply; correct it`,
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
    return found ? configProblems(context, found, seen) : [problem(`extends ${base}, which does not exist`)];
  });
  return (await Promise.all(problems)).flat();
}
