// Finds the callers and copies that a change to a definition may affect.

import { timeoutSignal } from "../../model/timeout.js";
import { withIndex } from "../../outline/indexed.js";
import type { Change } from "../change.js";
import { unreadCallers } from "./callers.js";
import { type Concern, type Editor, symbolOf } from "./concern.js";
import { copiesAmong } from "./copies.js";
import type { TouchedDefinition } from "./definitions.js";
import { passesByName } from "./signatures.js";

/** Rewriting a file may touch hundreds, which no message could list. */
const MAX_DEFINITIONS = 12;

export async function concernsOf(editor: Editor, change: Change, definitions: readonly TouchedDefinition[]) {
  const { engine, signal } = editor.call;
  // An index that is still being built gets half of the time limit, and then answers from what it has.
  const halfTime = AbortSignal.any([signal, timeoutSignal(Math.ceil(engine.workspace.settings.limits.gateMs / 2))]);
  // The index describes the files on disk, so use a snapshot without the pending edits.
  const onDisk = { ...editor, call: { ...editor.call, snapshot: engine.workspace.snapshot() } };
  const concerns: Concern[] = [];
  for (const definition of definitions.slice(0, MAX_DEFINITIONS)) {
    const { unit, kind, renamedParameters: renamed } = definition;
    const namesakes = await withIndex({ ...onDisk.call, signal: halfTime }, { names: [unit.name] }, async (index) => ({
      entries: await index.entriesOf(index.view.store.named(unit.name)),
      gap: index.view.gaps[0],
    }));
    if (!namesakes.ok)
      return [...concerns, { symbol: symbolOf(unit), kind, callers: [], copies: [], gap: namesakes.reason }];
    const callers = (await unreadCallers(onDisk, change, definition)).filter(
      // A place stands for all calls in its unit, and a call may span lines, so search the rest of the file.
      ({ file, first }) => !renamed?.length || passesByName(file.text.slice(file.lines.startOf(first)), renamed),
    );
    concerns.push({
      symbol: symbolOf(unit),
      kind,
      callers,
      copies: copiesAmong(onDisk, namesakes.value.entries, definition),
      gap: namesakes.value.gap,
    });
  }
  return concerns;
}
