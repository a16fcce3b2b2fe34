import { callersOf } from "../../entries/relations.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import type { Change } from "../change.js";
import { coverageOf, type Editor, type Place, symbolOf } from "./concern.js";
import type { TouchedDefinition } from "./definitions.js";

/**
 * The firmly resolved uses of a definition that were not read, one for each unit that holds any.
 * Tests come last, and each file's first comes before any file's second.
 */
export async function unreadCallers(editor: Editor, { after }: Change, { unit }: TouchedDefinition): Promise<Place[]> {
  const { call } = editor;
  const callers = await callersOf(call, after.path, unit.handle, "glance");
  if (!callers.ok) return [];
  const steps = (handle: string) => `${symbolOf({ handle })}/`.replaceAll(".", "/");
  const isInside = (handle = "") => steps(handle).startsWith(steps(unit.handle));
  const places = [...groupBy(callers.value.items, (caller) => caller.path)].flatMap(([path, inFile]) => {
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
  const isAside = ({ file }: Place) => Number(roles.roleOf(file.path) !== "source");
  return places.sort((a, b) => isAside(a) - isAside(b) || a.turn - b.turn);
}
