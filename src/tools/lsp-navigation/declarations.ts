// Where syntax says that a name is declared. It needs no index and no server.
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

const OUTLINED_FILES = 500;

/** `symbol` is the name as it was given, which may hold more than a word, as `my-function` does. */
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

/** A callback is named after the call that takes it, and is no declaration of that name. */
export function declared(outline: Outline, symbol: string): OutlineUnit[] {
  const { units } = lookUp(outline, symbol);
  const last = stepsOf(withoutSuffix(symbol)).at(-1);
  const named = units.filter((unit) => unit.category === "symbol" || (last && keyAt(outline, unit)?.name === last));
  return named.length > 0 || /^[\p{L}\p{N}_$.]+$/u.test(symbol) ? named : units;
}

/** The name of a unit in the text: for a callback, the key or variable just before it. */
export function keyAt({ file }: Outline, unit: OutlineUnit): NameUse | undefined {
  const start = file.lines.positionAt(unit.nameAt);
  if (unit.category === "symbol") return useAt(file, start, unit.name);
  const name = stepsOf(unit.name).at(-1) ?? "";
  const before = file.lines.slice(start.line).slice(0, start.column - 1 + name.length);
  const column = columnsOf(name, before).findLast((each) => !before.slice(each - 1, start.column - 1).includes("("));
  return column === undefined ? undefined : { file, name, line: start.line, column };
}

/** The declarations of a name, found through the files that hold it. It fails for a name that is too common. */
export async function declarationsOf(
  call: Call,
  symbol: string,
  accept: (path: string) => boolean,
): Promise<Outcome<Located[]>> {
  const { engine, snapshot, signal } = call;
  const pattern = stepsOf(withoutSuffix(symbol)).findLast((step) => !isLabel(step)) ?? symbol;
  const { files } = await findFiles(engine.workspace, { pattern, wholeWord: true, accept, signal });
  if (files.length > OUTLINED_FILES) return { ok: false, reason: `${pattern} is in ${files.length} files` };
  const readable = files.map(({ path }) => snapshot.tryRead(path)).flatMap((read) => (read.ok ? [read.value] : []));
  const search = async (suffices: (outline: Outline) => boolean) => {
    const outlines = await Promise.all(readable.map((file) => outlineOf(call, file, { suffices })));
    return outlines.flatMap((outline) => declared(outline, symbol).map((unit) => ({ outline, unit })));
  };
  const quick = await search(() => true);
  return { ok: true, value: quick.length > 0 ? quick : await search(({ facts }) => facts !== undefined) };
}

/** What syntax can say where a server cannot: the declarations that bear a name. */
export async function namesakesOf(call: Call, name: string, accept: (path: string) => boolean): Promise<Found[]> {
  const found = call.signal.aborted ? undefined : await declarationsOf(call, name, accept);
  return (found?.ok ? found.value : []).map(({ outline: { file }, unit }) =>
    byName({ file, name, ...file.lines.positionAt(unit.nameAt) }),
  );
}
