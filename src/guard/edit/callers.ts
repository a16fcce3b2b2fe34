import type { Call } from "../../engine/call.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import { withIndex } from "../../outline/indexed.js";
import { type Edge, isFirm, mayCall } from "../../resolve/edge.js";
import type { Change } from "../change.js";
import { coverageOf, type Editor, type Place, symbolOf } from "./concern.js";
import type { TouchedDefinition } from "./definitions.js";

/**
 * The confidently resolved uses of a definition that the agent has not read, one per enclosing unit. Tests come last,
 * and files take turns, so a short list covers many files.
 */
export async function unreadCallers(editor: Editor, { after }: Change, { unit }: TouchedDefinition): Promise<Place[]> {
  const { call } = editor;
  const callers = await firmCallersOf(call, after.path, unit.handle);
  const steps = (handle: string) => `${symbolOf({ handle })}/`.replaceAll(".", "/");
  const isInside = (handle = "") => steps(handle).startsWith(steps(unit.handle));
  const places = [...groupBy(callers, (caller) => caller.path)].flatMap(([path, inFile]) => {
    const read = call.snapshot.tryRead(path);
    if (!read.ok) return [];
    const file = read.value;
    const coverage = coverageOf(editor, file);
    const unread = inFile.filter(({ line, enclosing }) => {
      const isPartOfChange =
        path === after.path && (isInside(enclosing) || !after.text.includes(file.lines.slice(line)));
      return !isPartOfChange && !coverage.has(line);
    });
    const distinct = uniqueBy(unread, (caller) => caller.enclosing ?? caller.line);
    return distinct.map(({ line }, turn) => ({ file, first: line, last: line, turn }));
  });
  const { roles } = call.engine.languages;
  const isNonSource = ({ file }: Place) => Number(roles.roleOf(file.path) !== "source");
  return places.sort((a, b) => isNonSource(a) - isNonSource(b) || a.turn - b.turn);
}

/** The calls to a unit as it is on disk, and its uses as a value. Empty if the index is not available. */
async function firmCallersOf(call: Call, path: string, handle: string): Promise<Edge[]> {
  const uses = await withIndex(call, { patience: "glance" }, (index) => {
    const target = index.targetOf(path, handle);
    return target ? index.edges.into([target]) : [];
  });
  return uses.ok ? uses.value.filter(mayCall).filter(isFirm) : [];
}
