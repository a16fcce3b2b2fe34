// What other parts ask of the index: where a name is defined, who imports a file, and who uses a definition.
import type { Call } from "../engine/call.js";
import type { Patience } from "../index/view.js";
import type { Entry } from "../model/entry.js";
import type { Outcome } from "../model/result.js";
import { type Edge, isFirm, mayCall } from "../resolve/edge.js";
import { withIndex } from "./indexed.js";

/** With `gaps`, there may be more. */
export interface Found<T> {
  items: T[];
  gaps: string[];
}

export function definitionsOf(call: Call, name: string, patience: Patience = "brief"): Promise<Outcome<Found<Entry>>> {
  return withIndex(call, { patience, names: [name] }, async (index) => ({
    items: await index.entriesOf(index.view.store.named(name)),
    gaps: index.view.gaps,
  }));
}

/** `path` is as results show it. */
export function importersOf(call: Call, path: string, patience: Patience = "brief"): Promise<Outcome<Found<string>>> {
  return withIndex(call, { patience }, async (index) => ({
    items: [...(await index.importGraph()).importersOf(path)],
    gaps: index.view.gaps,
  }));
}

/** The calls of a unit as it is on disk, and its uses as a value, that resolve exactly or likely. */
export function callersOf(
  call: Call,
  path: string,
  handle: string,
  patience: Patience = "brief",
): Promise<Outcome<Found<Edge>>> {
  return withIndex(call, { patience }, async ({ edges, view }) => {
    const { files } = edges.resolver;
    const position = files.at(path)?.units.findIndex((unit) => unit.handle === handle) ?? -1;
    if (position === -1) return { items: [], gaps: [...view.gaps, `the index has no ${handle} in ${path}`] };
    const uses = await edges.into([{ path, position }]);
    return { items: uses.filter(mayCall).filter(isFirm), gaps: [...view.gaps, ...outOfTime(call)] };
  });
}

export function outOfTime({ signal }: Call): string[] {
  return signal.aborted ? ["the call ran out of time (limits.callMs), so there may be more"] : [];
}
