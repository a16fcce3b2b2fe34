// What else in the workspace a change to a definition bears on.
import type { Outline } from "../../entries/outline.js";
import { definitionsOf } from "../../entries/relations.js";
import type { Change } from "../change.js";
import { unreadCallers } from "./callers.js";
import { type Concern, type Editor, symbolOf } from "./concern.js";
import { copiesAmong } from "./copies.js";
import { touchedDefinitions } from "./definitions.js";

/** A rewrite may touch hundreds, and no message could list them. */
const MOST_DEFINITIONS = 12;

/** Leaves out the definitions that `isNews` rejects, before any work is spent on them. */
export async function concernsOf(
  editor: Editor,
  before: Outline,
  change: Change,
  isNews: (concern: Concern) => boolean,
) {
  const { engine, signal } = editor.call;
  const { settings } = engine.workspace;
  const strict = settings.gates?.strict ?? false;
  const touched = await touchedDefinitions(editor.call, before, change);
  const open = touched
    .map((definition) => {
      const { unit, change: kind } = definition;
      const concern: Concern = {
        symbol: symbolOf(unit),
        kind,
        pauses: strict || kind !== "body",
        callers: [],
        copies: [],
      };
      return { definition, concern };
    })
    .filter(({ concern }) => isNews(concern))
    .sort((a, b) => Number(a.concern.kind === "body") - Number(b.concern.kind === "body"));

  // An index that is still being built gets half of the time, and then answers from what it has.
  const patience = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(settings.limits.gateMs / 2))]);
  // It knows the files as they are on disk, without the edits that are yet to run.
  const onDisk = { ...editor, call: { ...editor.call, snapshot: engine.workspace.snapshot() } };
  const concerns: Concern[] = [];
  for (const { definition, concern } of open.slice(0, MOST_DEFINITIONS)) {
    const namesakes = await definitionsOf({ ...onDisk.call, signal: patience }, definition.unit.name);
    if (!namesakes.ok) break;
    const callers = await unreadCallers(onDisk, change, definition);
    const copies = copiesAmong(onDisk, namesakes.value.items, definition);
    const pauses = callers.length > 0 ? concern.pauses : strict;
    if (callers.length + copies.length > 0) concerns.push({ ...concern, callers, copies, pauses });
  }
  return concerns;
}
