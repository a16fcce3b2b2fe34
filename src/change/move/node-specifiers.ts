// Rewrites JavaScript and TypeScript import specifiers after a move.
import path from "node:path";
import { covers } from "../../model/lines.js";
import { foldersAbove, isFile } from "../../resolve/modules/strategy.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { isWithin } from "../../workspace/within.js";
import { stringLiterals } from "../nodes.js";
import { refusal, type Splice } from "../plan.js";
import { type ImportUpdate, type Relocation, resolved } from "./relocation.js";

/** Matched as text, to include those in doc comments, in components and in test runners' mock calls. */
const SPECIFIER =
  /(?:\b(?:from|import|module)\s*|\b(?:import|require|require\.resolve|meta\.resolve|new URL|(?:vi|jest)\.\w*(?:[mM]ock|Actual))(?:<[^<>]*>)?\(\s*(?:\/\*.*?\*\/\s*)?|<reference\s+path=)(["'`])(?<specifier>[^"'`\n?]+)(?:\?[\w&=]*)?\1/dg;
const SOURCE_ENDING = /(?:\.d)?\.([cm]?)[jt]sx?$/;

const slashed = (native: string) => native.replaceAll(path.sep, "/");
export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

export function relativeSpecifier(from: string, to: string): string {
  const relative = slashed(path.relative(path.dirname(from), to)) || ".";
  return isRelative(relative) ? relative : `./${relative}`;
}

/**
 * The path of `next`, written in the style in which `specifier` names `target`: with or without extension or `index`.
 */
export function spelledLike(specifier: string, target: string, next: string): string {
  const [written, file] = [path.posix.basename(specifier), path.basename(target)];
  const [stem, nextStem] = [target, next].map((each) => each.replace(SOURCE_ENDING, ""));
  if (written === file || stem === undefined || nextStem === undefined || nextStem === next) return next;
  const compiled = SOURCE_ENDING.exec(written);
  if (compiled)
    return `${nextStem}.${SOURCE_ENDING.exec(next)?.[1]}${written.endsWith("x") && next.endsWith("x") ? "jsx" : "js"}`;
  const namesFolder = written !== path.basename(stem);
  return namesFolder && path.basename(nextStem) === "index" ? path.dirname(next) : nextStem;
}

export interface SpecifierRewrite {
  /** As written in `file`, where it resolves to `target`. */
  specifier: string;
  target: string;
  /** The paths of the importer and of the imported file after the move. */
  from: string;
  to: string;
}

/** A specifier of the same kind (relative or aliased) for the new paths. */
export function rewritten(
  context: Pick<Relocation, "call" | "modules">,
  file: SourceFile,
  { specifier, target, from, to }: SpecifierRewrite,
): string {
  const next = spelledLike(specifier, target, to);
  if (isRelative(specifier))
    return relativeSpecifier(from, next) + (specifier.endsWith("/") && next === path.dirname(to) ? "/" : "");
  if (target === to) return specifier;

  // In an alias such as `@/lib/a`, find the trailing segments that are a real path below the aliased folder.
  const [steps, folders] = [specifier.split("/"), spelledLike(specifier, target, target).split(path.sep)];
  const tail: string[] = [];
  while (
    steps.length > 0 &&
    steps.at(-1) === folders.at(-1) &&
    isWithin(context.call.engine.workspace.root, folders.slice(0, -1).join(path.sep))
  ) {
    // Inserting `./` changes nothing in a real path, but breaks an alias for a single file.
    const probe = [...steps.slice(0, -1), ".", steps.at(-1), ...tail].join("/");
    if (steps.length === 1 ? tail.length === 0 : resolved(context, file, probe, "typescript") !== target) break;
    tail.unshift(steps.pop() ?? "");
    folders.pop();
  }
  const base = folders.join(path.sep);
  const packageOf = (absolute: string) =>
    foldersAbove(absolute, context.call.engine.workspace.root).find((folder) =>
      isFile(path.join(folder, "package.json")),
    );
  if (tail.length > 0 && isWithin(base, next))
    return [...steps, slashed(path.relative(base, next))].filter(Boolean).join("/");
  if (packageOf(from) === packageOf(to)) return relativeSpecifier(from, next);
  throw refusal(
    `${file.path} imports it as "${specifier}", which is mapped in a package.json or tsconfig.json`,
    "Make this move by hand, together with that file.",
  );
}

export const updateNodeImports: ImportUpdate = async (relocation, file) => {
  const { call, moved } = relocation;
  const splices: Splice[] = [];
  for (const match of file.text.matchAll(SPECIFIER)) {
    const [start = 0, end = 0] = match.indices?.groups?.specifier ?? [];
    const specifier = file.text.slice(start, end);
    const from = moved(file.absolute);
    // A relative specifier that does not resolve, such as one for build output, is still adjusted.
    const literal = isRelative(specifier) ? path.resolve(path.dirname(file.absolute), specifier) : undefined;
    const target = resolved(relocation, file, specifier, "typescript") ?? literal;
    if (!target || (from === file.absolute && moved(target) === target)) continue;
    const movesAlong =
      literal &&
      path.resolve(path.dirname(from), specifier) === moved(literal) &&
      path.relative(literal, target) === path.relative(moved(literal), moved(target));
    const text = movesAlong ? specifier : rewritten(relocation, file, { specifier, target, from, to: moved(target) });
    if (text !== specifier) splices.push({ start, end, text });
  }
  // Skip imports inside strings, such as sample code in a test.
  const literals = splices.length > 0 ? await stringLiterals(call, file) : [];
  return splices.filter(
    (splice) => !literals.some((literal) => covers(literal, splice) && literal.start < splice.start - 1),
  );
};
