import type { Lifetime } from "../languages/library-model.js";
import { append } from "../model/collections.js";
import type { PlaceId, Use } from "../syntax/flow-facts.js";
import type { FlowFile } from "./flow-file.js";
import type { FunctionValue, LibraryValue } from "./graph.js";

/** A use that needs a short-lived value to be valid still. */
export interface ShortLivedUse {
  use: Use;
  /** The step of the use's chain that holds the value. */
  holder: PlaceId;
  value: LibraryValue;
  lifetime: Lifetime;
}

export type UsesByFunction = ReadonlyMap<FunctionValue, ShortLivedUse[]>;

/** By function, in source order. A value is known by where it came from, never by its name. */
export function shortLivedUses(files: Iterable<FlowFile>): Map<FunctionValue, ShortLivedUse[]> {
  const found = new Map<FunctionValue, ShortLivedUse[]>();
  for (const file of files) {
    for (const use of file.flow.uses) {
      const each = use.kind === "type" ? undefined : shortLivedIn(file, use);
      if (each) append(found, file.function(use.fn), each);
    }
  }
  for (const uses of found.values()) uses.sort((a, b) => a.use.start - b.use.start);
  return found;
}

function shortLivedIn(file: FlowFile, use: Use): ShortLivedUse | undefined {
  let member: string | undefined;
  for (let holder: PlaceId | undefined = use.place; holder !== undefined; holder = file.place(holder).base) {
    for (const value of file.cell(holder).values) {
      const lifetime = value.kind === "library" ? value.symbol.model.lifetime : undefined;
      if (value.kind !== "library" || !lifetime || (!lifetime.ambient && isTheTypeItself(file, holder, value)))
        continue;
      // A value whose members throw is harmless to hold and to pass on.
      const isNeeded =
        member === undefined
          ? !lifetime.throws && use.kind !== "write" && !isGivenToModel(file, use)
          : !lifetime.safe?.includes(member);
      if (isNeeded) return { use, holder, value, lifetime };
    }
    member = file.place(holder).name;
  }
  return undefined;
}

function isTheTypeItself(file: FlowFile, holder: PlaceId, value: LibraryValue): boolean {
  const { kind } = file.place(file.slotOf(holder));
  return (kind === "import" || kind === "global") && (file.cell(holder).own?.includes(value) ?? false);
}

/** A model says what its function does with the value, so only what comes of that can be a hazard. */
function isGivenToModel(file: FlowFile, use: Use): boolean {
  return file
    .within(use.fn, "calls")
    .some(
      (call) =>
        call.arguments.some(({ start }) => start === use.start) && file.modelled(call).some(({ guessed }) => !guessed),
    );
}
