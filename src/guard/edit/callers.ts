import { callersOf } from "../../entries/relations.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import type { Change } from "../change.js";
import { coverageOf, type Editor, type Place } from "./concern.js";
import type { TouchedDefinition } from "./definitions.js";

/** The firmly resolved uses of a definition that were not read, one for each unit that holds any. */
export async function unreadCallers(editor: Editor, { after }: Change, { unit }: TouchedDefinition): Promise<Place[]> {
  const { call } = editor;
  const callers = await callersOf(call, after.path, unit.handle, "glance");
  if (!callers.ok) return [];
  const places: Place[] = [];
  for (const [path, inFile] of groupBy(callers.value.items, (caller) => caller.path)) {
    const file = call.snapshot.tryRead(path);
    if (!file.ok) continue;
    const coverage = coverageOf(editor, file.value);
    const isPartOfChange = (line: number) =>
      path === after.path &&
      ((unit.startLine <= line && line <= unit.endLine) || !after.text.includes(file.value.lines.slice(line)));
    const unread = inFile.filter(({ line }) => !coverage.has(line) && !isPartOfChange(line));
    for (const { line } of uniqueBy(unread, (caller) => caller.enclosing ?? caller.line)) {
      places.push({ file: file.value, first: line, last: line });
    }
  }
  return places;
}
