// How code makes sure that a short-lived value is still valid before it uses it.
import { itemAt } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { spell, type Use } from "../../syntax/flow-facts.js";
import { awaitBefore } from "../paths/awaits.js";
import {
  branchesOf,
  conditionText,
  type Guarding,
  guardsIn,
  isInTry,
  readsOutsideState,
  touches,
  usesIn,
} from "../paths/protection.js";
import type { FunctionValue, Value } from "../values/graph.js";
import type { UsesByFunction } from "../values/short-lived.js";
import { withCallees } from "./call-graph.js";
import type { Teardown } from "./teardown.js";

/** How code says, in a condition, that it checks whether its time is over. */
const LIVENESS_WORDS = /\b(dispos|destroy|shut|stale|generation|epoch|alive|abort|cancel|torn|expired|invalidat)/;

const MOST_USES_OF_A_PREDICATE = 12;

export class Liveness {
  constructor(
    private readonly teardown: Teardown,
    private readonly uses: UsesByFunction,
  ) {}

  /** The check that a function has made since its last `await`, by an offset: `try/catch`, or a condition. */
  checkBefore(fn: FunctionValue, offset: number, value: Value): string | undefined {
    if (this.followsProbe(fn, offset, value)) return "try/catch";
    const guarding = guardsIn(fn, offset).find((each) => this.isCheck(each, value) && !this.leadsThere(each, offset));
    return guarding && conditionText(guarding);
  }

  /** An earlier use of the same value, in a `try` whose handler leaves. */
  private followsProbe(fn: FunctionValue, offset: number, value: Value): boolean {
    const since = awaitBefore(fn, offset)?.end ?? 0;
    const probes = fn.file
      .within(fn.id, "tries")
      .filter(({ leaves, start, end }) => leaves && end <= offset && start >= since);
    const earlier = this.uses.get(fn) ?? [];
    return earlier.some((each) => each.value === value && probes.some((body) => holds(body, each.use.start)));
  }

  /** The condition is one flag, and shutdown sets that so that the code at the offset is what runs. */
  private leadsThere({ fn, guard }: Guarding, offset: number): boolean {
    const { file } = fn;
    const [flag, other] = usesIn(fn, guard.condition);
    const isTrue = flag && !other ? this.teardown.leavesTrue(file, flag) : undefined;
    const [, not] = /^\((!?) ?[\w.#]+\)$/.exec(file.code.spell(guard.condition)) ?? [];
    if (isTrue === undefined || not === undefined) return false;
    const isInBranch = holds(itemAt(branchesOf(guard), 0), offset);
    return isInBranch === (isTrue !== (not === "!"));
  }

  private isCheck(guarding: Guarding, value: Value): boolean {
    const { fn, guard } = guarding;
    const tested = [guard.condition, ...usesIn(fn, guard.condition).flatMap(({ place }) => initialOf(fn, place))];
    const calls = fn.outgoing.filter(({ call }) => tested.some((span) => holds(span, call.start)));
    const called = [...withCallees(calls.map(({ target }) => target))];
    if (called.some((callee) => this.uses.get(callee)?.some(({ use }) => isInTry(callee, use.start)))) return true;
    // A function that does much else reads a flag for its own ends.
    const arePredicates = called.every((callee) => usesIn(callee, callee.fact).length <= MOST_USES_OF_A_PREDICATE);
    const own = tested.flatMap((span) => usesIn(fn, span)).filter((use) => mayBeFlag(guarding, use));
    const flags = [
      ...own.map((use) => ({ file: fn.file, use })),
      ...(arePredicates ? called : []).flatMap((callee) =>
        usesIn(callee, callee.fact).map((use) => ({ file: callee.file, use })),
      ),
      // A null check of the stored copy passes for a stale one too.
    ].filter(({ file, use }) => !touches(file, use, value));
    return (
      flags.some(({ file, use }) => this.teardown.writes(file, use)) ||
      (readsOutsideState(guarding) &&
        flags.some(({ file, use }) => LIVENESS_WORDS.test(wordsOf(spell(file.flow, use.place)).join(" "))))
    );
  }
}

/** Neither the function's own note of its last run, nor a part of what it has just awaited. */
function mayBeFlag({ fn, guard }: Guarding, { place }: Use): boolean {
  const { file } = fn;
  const isNoted = usesIn(fn, guard).some((use) => use.kind === "write" && use.place === place);
  const isAwaited = file.movesInto(file.slotOf(place)).some(({ from }) => file.producerOf(from)?.usage === "awaited");
  return !isNoted && !(isAwaited && file.place(file.slotOf(place)).owner === fn.id);
}

/** `const live = liveContext(); if (!live) return;` tests what the call found. */
function initialOf({ file, id }: FunctionValue, place: number) {
  const { kind, owner, initial } = file.place(place);
  return kind === "local" && owner === id && initial ? [initial] : [];
}
