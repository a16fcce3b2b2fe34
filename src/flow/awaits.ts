// Where a point in a function stands among its `await`s.
import { covers, holds, type Span } from "../model/lines.js";
import type { FunctionValue } from "./graph.js";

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
  return file.facts.units.findLast(
    (unit) => unit.role === "deferred_cleanup" && covers(fact, unit) && holds(unit, offset),
  );
}
