// Breaks a circular import in Python by moving one module's import inside the functions that need it.
import { append, groupBy } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { nodesOfType } from "../nodes.js";
import type { Splice } from "../plan.js";
import type { DeclarationMove } from "./declaration-move.js";
import type { FreeName } from "./free-names.js";
import type { ModuleFile } from "./module-file.js";
import { printPython } from "./python-imports.js";

const TYPE_CHECKING = "TYPE_CHECKING";

export interface Deferred {
  /** The file whose import is deferred. */
  importer: ModuleFile;
  names: string[];
  /** Edits of the source's text, each an import at the top of a function. */
  splices: Splice[];
}

/**
 * Makes `importer` import the names inside the functions that use them, or under `TYPE_CHECKING` for annotations.
 * Returns undefined and changes nothing if a name is used at load time.
 */
export async function deferImports(
  move: DeclarationMove,
  importer: ModuleFile,
  uses: readonly FreeName[],
): Promise<Deferred | undefined> {
  const { context, source } = move;
  const { file, outline } = source;
  const [blocks, types] = await Promise.all([
    nodesOfType(context.call, file, /^block$/),
    nodesOfType(context.call, file, /^type$/),
  ]);
  const textBefore = ({ start }: Span) => file.text.slice(file.lines.startOf(file.lines.lineAt(start)), start);
  const bodyAround = (use: Span) => {
    const fn = outline.units.find((unit) => unit.category === "symbol" && unit.fn !== undefined && covers(unit, use));
    const body = fn && blocks.find((block) => covers(fn, block));
    return body && textBefore(body).trim() === "" && covers(body, use) ? body : undefined;
  };
  const isAnnotation = (use: Span) =>
    source.importOf("annotations") !== undefined && types.some((type) => covers(type, use));
  if (!uses.every((use) => bodyAround(use) ?? isAnnotation(use))) return undefined;

  const byBody = new Map<Span | undefined, FreeName[]>();
  for (const use of uses) append(byBody, bodyAround(use), use);
  const namesOf = (some: readonly FreeName[]) => [...groupBy(some, ({ name }) => name).keys()];
  const importOf = (some: readonly FreeName[]) =>
    printPython({ ...move.importOf("", importer), bindings: namesOf(some).map((name) => ({ name, local: name })) });
  const splices = [...byBody].flatMap(([body, inBody]): Splice[] => {
    if (!body) return [];
    const docString = outline.facts?.comments.find(({ start }) => start === body.start && file.text[start] !== "#");
    const start = file.lines.startOf(docString ? file.lines.lineAt(docString.end) + 1 : file.lines.lineAt(body.start));
    return [{ start, end: start, text: `${textBefore(body)}${importOf(inBody)}\n\n` }];
  });
  const forTypes = byBody.get(undefined);
  if (forTypes) {
    if (!importer.binds(TYPE_CHECKING))
      importer.imports.add({ ...move.importOf(TYPE_CHECKING, importer), module: "typing" });
    importer.imports.addBlock(`if ${TYPE_CHECKING}:\n    ${importOf(forTypes)}`);
  }
  const names = namesOf(uses);
  move.notes.push(
    `${importer.file.path} imports ${names.join(", ")} only where it is used, to avoid a circular import`,
  );
  return { importer, names, splices };
}
