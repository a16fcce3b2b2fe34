// Models a program's shutdown handlers: the flags that they set and the timers that they cancel.
import type { PlaceId } from "../../syntax/flow-facts.js";
import { placesTestedBy } from "../paths/conditions.js";
import type { Event } from "../paths/control-flow.js";
import { conditionsAt } from "../paths/dominators.js";
import { suspensionBefore } from "../paths/search.js";
import { TeardownGuards } from "../paths/teardown-guards.js";
import type { Program } from "../program.js";
import { withCallees } from "../summaries/call-graph.js";
import type { Cancellations } from "../summaries/cancellations.js";
import { holdsFor } from "../summaries/summary.js";
import { detachment } from "../summaries/timing.js";
import { stringOf } from "../values/constants.js";
import { callerOf, encloses, type FlowFile, type FunctionValue, type Invocation, isFunction } from "../values/graph.js";
import { hasLifetime, type UsesByFunction } from "../values/short-lived.js";

export class Teardown {
  readonly guards: TeardownGuards;
  private readonly handlers: FunctionValue[];
  /** The functions that run at every shutdown, whatever its reason. */
  private readonly certain: Set<FunctionValue>;

  constructor(
    program: Program,
    uses: UsesByFunction,
    private readonly cancellations: Cancellations,
  ) {
    this.handlers = program.modelled
      .filter(({ file, call, symbol }) => symbol.model.ends?.includes(stringOf(file, call.arguments[0]) ?? ""))
      .flatMap(({ subjects }) => subjects.flatMap(({ values }) => values.filter(isFunction)));
    const throwing = new Set([...uses.values()].flat().flatMap(({ use, lifetime }) => (lifetime.throws ? use : [])));
    const functions = withCallees(this.handlers);
    this.guards = new TeardownGuards({ functions, throws: (use) => throwing.has(use), isEnded: leadsToShortLived });
    this.certain = new Set(this.handlers);
    for (const fn of this.certain)
      for (const each of fn.outgoing)
        if (!detachment(each) && !this.dependsOnReason(fn, each.call)) this.certain.add(each.target);
  }

  /** Whether shutdown always cancels this timer. One that is set after an `await` can miss the cancellation. */
  cancels(start: Invocation): boolean {
    const isCertain = start.file
      .modelled(start.call)
      .flatMap((started) => this.cancellations.of(started))
      .some((each) => this.certain.has(callerOf(each)) && !this.dependsOnReason(callerOf(each), each.call));
    if (!isCertain) return false;
    const isLate: (fn: FunctionValue) => boolean = holdsFor((fn) =>
      fn.incoming.some((each) => {
        const { effect, withinLifetime } = each.symbol?.model ?? {};
        // A timer that sets itself again is stopped by the same cancellation.
        if (withinLifetime || each.call === start.call) return false;
        return effect === "continues" || detachment(each) !== undefined || isAfterAwait(each);
      }),
    );
    const isAfterAwait = (site: Invocation) =>
      suspensionBefore(callerOf(site), site.call) !== undefined || isLate(callerOf(site));
    return !isAfterAwait(start);
  }

  /** Whether an event is conditional on the handler's argument, and so happens only for some reasons of shutdown. */
  private dependsOnReason(fn: FunctionValue, event: Event): boolean {
    const reason = this.handlers.find((handler) => encloses(handler, fn))?.fact.parameters[0]?.place;
    const tested = reason === undefined ? [] : conditionsAt(fn, event).flatMap((each) => placesTestedBy(fn.file, each));
    return tested.some((place) => fn.file.slotOf(place) === reason);
  }
}

function leadsToShortLived(file: FlowFile, place: PlaceId): boolean {
  const { base } = file.place(place);
  return file.valuesOf(place).some(hasLifetime) || (base !== undefined && leadsToShortLived(file, base));
}
