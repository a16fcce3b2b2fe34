// Finds and adds the exports of a JavaScript file.
import { covers } from "../../model/lines.js";
import { columnsOf } from "../../model/names.js";
import { escapedForRegex } from "../../model/text.js";
import type { Unit } from "../../syntax/facts.js";
import type { Splice } from "../plan.js";
import type { ModuleFile } from "./module-file.js";

const EXPORT_LIST = /^export\s*(?:type\s*)?\{([^{}]*)\}(?!\s*from\b)/gm;
const EXPORTS_OBJECT = /^module\.exports\s*=\s*\{(\s*)([^{}]*)/m;

/** Decorators may come before or after the keyword. */
export const hasExportKeyword = ({ file }: ModuleFile, unit: Unit): boolean =>
  file.text.startsWith("export", unit.start) || /^export\b/.test(unit.signature ?? "");

export function isExported(module: ModuleFile, name: string): boolean {
  const { text } = module.file;
  const word = escapedForRegex(name);
  const isListedIn = (list = "") => new RegExp(`(^|,)\\s*(type\\s+)?${word}\\s*(,|$)`).test(list);
  if (module.family === "python") return true;
  if (module.isCommonJs) {
    return (
      isListedIn(EXPORTS_OBJECT.exec(text)?.[2]) || new RegExp(`\\bexports\\.${word}\\s*=\\s*${word}\\b`).test(text)
    );
  }
  const isListed = [...text.matchAll(EXPORT_LIST)].some(([, list]) => isListedIn(list));
  return isListed || module.declarationsOf(name).some((unit) => hasExportKeyword(module, unit));
}

/** Adds `export` to some of an ES module's declarations. */
export function withExportKeywords(module: ModuleFile, names: readonly string[]): Splice[] {
  const statements = module.outline.facts?.statements ?? [];
  const units = names.flatMap((name) => module.declarationsOf(name));
  const starts = new Set(
    units.map((unit) =>
      Math.min(
        unit.start,
        statements.find((each) => covers(each, { start: unit.nameAt, end: unit.end }))?.start ?? unit.start,
      ),
    ),
  );
  return [...starts].map((start) => ({ start, end: start, text: "export " }));
}

/** Adds names to the exports of a CommonJS file. */
export function withCommonJsExports(text: string, names: readonly string[]): string {
  if (names.length === 0) return text;
  const object = EXPORTS_OBJECT.exec(text);
  if (object) {
    const [whole, space = "", members = ""] = object;
    const at = object.index + whole.length - members.length;
    return text.slice(0, at) + names.map((name) => `${name},${space || " "}`).join("") + text.slice(at);
  }
  const lines =
    columnsOf("exports", text).length > 0
      ? names.map((name) => `module.exports.${name} = ${name};`)
      : [`module.exports = { ${names.join(", ")} };`];
  return `${text.trimEnd()}\n\n${lines.join("\n")}\n`;
}
