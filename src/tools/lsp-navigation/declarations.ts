// Finds a name's declarations by text search and syntax, with no index or server.
import type { Call } from "../../engine/call.js";
import type { Position } from "../../model/lines.js";
import { columnsOf, nameAt } from "../../model/names.js";
import type { Outcome } from "../../model/result.js";
import { lookUp } from "../../outline/lookup/in-file.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { isLabel, stepsOf, withoutSuffix } from "../../outline/lookup/steps.js";
import type { Outline, OutlineUnit } from "../../outline/outline.js";
import { outlineOf } from "../../outline/outline-of.js";
import type { NameUse } from "../../references/text-matches.js";
import { findFiles } from "../../search/ripgrep.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { byName, type Found } from "./places.js";

const MAX_OUTLINED_FILES = 500;

/** `symbol` is the name as given, which may be more than one word, such as `my-function`. */
export function useAt(file: SourceFile, { line, column }: Position, symbol = ""): NameUse {
  const text = file.lines.slice(line);
  const given = stepsOf(symbol).at(-1);
  return {
    file,
    line,
    column,
    name: given && text.startsWith(given, column - 1) ? given : (nameAt(text, column)?.name ?? ""),
  };
}

/** The declarations of a name, without callbacks that are merely named after the call that takes them. */
export function declared(outline: Outline, symbol: string): OutlineUnit[] {
  const { units } = lookUp(outline, symbol);
  const last = stepsOf(withoutSuffix(symbol)).at(-1);
  const named = units.filter((unit) => unit.category === "symbol" || (last && keyAt(outline, unit)?.name === last));
  return named.length > 0 || /^[\p{L}\p{N}_$.]+$/u.test(symbol) ? named : units;
}

/** Where a unit's name is written. For a callback, that is the key or variable just before it. */
export function keyAt({ file }: Outline, unit: OutlineUnit): NameUse | undefined {
  const start = file.lines.positionAt(unit.nameAt);
  if (unit.category === "symbol") return useAt(file, start, unit.name);
  const name = stepsOf(unit.name).at(-1) ?? "";
  const before = file.lines.slice(start.line).slice(0, start.column - 1 + name.length);
  const column = columnsOf(name, before).findLast((each) => !before.slice(each - 1, start.column - 1).includes("("));
  return column === undefined ? undefined : { file, name, line: start.line, column };
}

/** Searches for the files that contain a name, and outlines them. Fails if the name is too common. */
export async function declarationsOf(
  call: Call,
  symbol: string,
  accept: (path: string) => boolean,
): Promise<Outcome<Located[]>> {
  const { engine, snapshot, signal } = call;
  const pattern = stepsOf(withoutSuffix(symbol)).findLast((step) => !isLabel(step)) ?? symbol;
  const { files } = await findFiles(engine.workspace, { pattern, wholeWord: true, accept, signal });
  if (files.length > MAX_OUTLINED_FILES) return { ok: false, reason: `${pattern} is in ${files.length} files` };
  const readable = files.map(({ path }) => snapshot.tryRead(path)).flatMap((read) => (read.ok ? [read.value] : []));
  const search = async (suffices: (outline: Outline) => boolean) => {
    const outlines = await Promise.all(readable.map((file) => outlineOf(call, file, { suffices })));
    return outlines.flatMap((outline) => declared(outline, symbol).map((unit) => ({ outline, unit })));
  };
  const quick = await search(() => true);
  return { ok: true, value: quick.length > 0 ? quick : await search(({ facts }) => facts !== undefined) };
}

/** The fallback when no server answers: all declarations of the name. */
export async function declarationsByName(
  call: Call,
  name: string,
  accept: (path: string) => boolean,
): Promise<Found[]> {
  const found = call.signal.aborted ? undefined : await declarationsOf(call, name, accept);
  return (found?.ok ? found.value : []).map(({ outline: { file }, unit }) =>
    byName({ file, name, ...file.lines.positionAt(unit.nameAt) }),
  );
}
