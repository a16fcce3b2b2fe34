// Two Python modules cannot import names from each other while they load. One of them can do so when it is called.
import { append, groupBy } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { nodesOfType } from "../nodes.js";
import type { Splice } from "../plan.js";
import type { DeclarationMove } from "./declaration-move.js";
import type { FreeName } from "./free-names.js";
import { printPython } from "./python-imports.js";

/**
 * Imports the source's own declarations inside the moved functions that use them, and for annotations under
 * `TYPE_CHECKING`. Gives the names that this provides, and the edits of the source's text.
 */
export async function deferImports(move: DeclarationMove, needed: readonly FreeName[]) {
  const { context, source, destination } = move;
  const { file, outline } = source;
  const [blocks, types] = await Promise.all([
    nodesOfType(context.call, file, /^block$/),
    nodesOfType(context.call, file, /^type$/),
  ]);
  const bodyAround = (use: Span) => {
    const fn = outline.units.find((unit) => unit.category === "symbol" && unit.fn !== undefined && covers(unit, use));
    const body = fn && blocks.find((block) => covers(fn, block));
    const startsLine =
      body && file.text.slice(file.lines.startOf(file.lines.lineAt(body.start)), body.start).trim() === "";
    return body && startsLine && covers(body, use) ? body : undefined;
  };
  const isAnnotation = (use: Span) =>
    source.importOf("annotations") !== undefined && types.some((type) => covers(type, use));
  const importOf = (names: readonly string[]) =>
    printPython({
      ...move.importOf("", destination),
      bindings: [...new Set(names)].map((name) => ({ name, local: name })),
    });

  const byBody = new Map<Span | undefined, string[]>();
  const provided = new Set<string>();
  for (const [name, uses] of groupBy(needed, (use) => use.name)) {
    if (source.importOf(name) || destination.binds(name) || !uses.every((use) => bodyAround(use) ?? isAnnotation(use)))
      continue;
    provided.add(name);
    for (const use of uses) append(byBody, bodyAround(use), name);
  }
  const splices = [...byBody].flatMap(([body, names]): Splice[] => {
    if (!body) return [];
    const indent = file.text.slice(file.lines.startOf(file.lines.lineAt(body.start)), body.start);
    const docString = outline.facts?.comments.find(({ start }) => start === body.start && file.text[start] !== "#");
    const start = file.lines.startOf(docString ? file.lines.lineAt(docString.end) + 1 : file.lines.lineAt(body.start));
    return [{ start, end: start, text: `${indent}${importOf(names)}\n\n` }];
  });
  if (provided.size > 0)
    move.notes.push(
      `${[...provided].join(", ")} is imported only where it is used, since ${file.path} imports ${destination.file.path}`,
    );
  const forTypes = byBody.get(undefined);
  return { provided, splices, forTypes: forTypes && importOf(forTypes) };
}
