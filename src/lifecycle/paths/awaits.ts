// Where a point in a function stands among its `await`s.
import { remember } from "../../model/collections.js";
import { covers, holds, type Span } from "../../model/lines.js";
import type { FunctionValue } from "../values/graph.js";

/** Few of a file's units, and looked up for every use. */
const cleanups = new WeakMap<object, Span[]>();

/** The last `await` that a function passes before an offset. */
export function awaitBefore({ file, id }: FunctionValue, offset: number): Span | undefined {
  return file
    .within(id, "awaits")
    .reduce<Span | undefined>(
      (last, each) => (each.end <= offset && each.end > (last?.end ?? 0) ? each : last),
      undefined,
    );
}

/** The same, or an `await` further down in a loop that comes round to the offset again. */
export function mayHaveAwaited(fn: FunctionValue, offset: number): boolean {
  const awaits = fn.file.within(fn.id, "awaits");
  const pauses = (loop: Span) => holds(loop, offset) && awaits.some((each) => covers(loop, each));
  return awaits.some(({ end }) => end <= offset) || fn.file.within(fn.id, "loops").some(({ body }) => pauses(body));
}

/** The `finally` block that an offset lies in. It runs however the code above it ends. */
export function cleanupAround({ file, fact }: FunctionValue, offset: number): Span | undefined {
  const blocks = remember(cleanups, file.facts, () =>
    file.facts.units.filter(({ role }) => role === "deferred_cleanup"),
  );
  return blocks.findLast((block) => covers(fact, block) && holds(block, offset));
}
