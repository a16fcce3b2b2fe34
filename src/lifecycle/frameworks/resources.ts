// Models a resource that the language closes at the end of a block, and finds the work that needs it.
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { isDeclaredIn, isIn, leaves, type Region } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import { targetsOf } from "../summaries/promises.js";
import { isWaitedFor } from "../summaries/timing.js";
import { calleeName, type FlowFile, type FunctionValue, type Invocation, type Value } from "../values/graph.js";
import { isDropped, sinksOf, sinksOfResult, writtenChainFrom } from "../values/sinks.js";
import { capturedUses } from "./closures.js";

export function resourcesOf(file: FlowFile): Resource[] {
  return file.flow.places.flatMap(({ at, closedAt }, place) =>
    closedAt === undefined ? [] : new Resource(file, place, { start: at, end: closedAt }),
  );
}

export class Resource {
  readonly name: string;
  readonly fn: FunctionValue;
  /** The calls in the resource's block. */
  readonly calls: CallFact[];
  /** The resource, and the variables that hold its members, its wrappers, or results that a model says it owns. */
  private readonly owned: Set<PlaceId>;

  constructor(
    readonly file: FlowFile,
    readonly place: PlaceId,
    readonly block: Region,
  ) {
    const { name, owner } = file.place(place);
    this.name = name;
    this.fn = file.function(owner);
    this.calls = file.within(owner, "calls").filter((call) => isIn(block, call));
    this.owned = new Set([place]);
    const moves = file
      .functionsIn(this.fn.fact)
      .concat(this.fn)
      .flatMap(({ id }) => file.within(id, "moves"));
    for (const holder of this.owned) {
      for (const { from, to, kind } of moves)
        if (kind !== "return" && file.slotOf(from) === holder && ["local", "temporary"].includes(file.rootKindOf(to)))
          this.owned.add(file.slotOf(to));
      for (const call of this.calls) {
        const isOwned = file.slotOf(call.callee) === holder && file.modelSays(call, "ownsResult");
        const wraps = call.constructs && call.arguments.some((given) => given.place === holder);
        if (isOwned || wraps) this.owned.add(call.results[0] ?? holder);
      }
    }
  }

  /** False where the variable outlives its block, as in Python, since it may then be meant for later use. */
  get endsWithBlock(): boolean {
    return this.file.place(this.place).block !== undefined;
  }

  /**
   * Whether the resource is a scope, lock or span, which applies to the work in its block without being named there.
   */
  get isAmbient(): boolean {
    return this.file.usesOf(this.place).length === 0 || this.file.looksLike("ambientResources", this.name);
  }

  /** Whether a variable is closed with the resource. Other data read from a resource, such as its name, outlives it. */
  closes(variable: PlaceId): boolean {
    const { file, place } = this;
    const isRead = (from: PlaceId) => from !== place && file.slotOf(from) === place && !this.isOwnedMember(from);
    return (
      this.owned.has(variable) && (variable === place || !file.movesInto(variable).some(({ from }) => isRead(from)))
    );
  }

  /** Whether a call needs the resource: as its receiver or argument, or through a closure, task or view. */
  isNeededBy(call: CallFact): boolean {
    const { file } = this;
    const usesIt = (value: Value) =>
      value.kind === "function" &&
      value.file === file &&
      isIn(this.block, value.fact) &&
      capturedUses(value).some(({ place }) => file.slotOf(place) === this.place);
    const carries = (given: PlaceId) => {
      const producer = file.producerOf(given);
      if (producer && (this.startsWork(producer) || this.isView(producer)) && this.isNeededBy(producer)) return true;
      return this.isOwnedMember(given) || this.closes(given) || file.valuesOf(given).some(usesIt);
    };
    return (
      this.owned.has(file.slotOf(call.callee)) ||
      call.arguments.some(({ place }) => place !== undefined && carries(place))
    );
  }

  /** Whether a call starts a task. Only in C# does calling an async method start it at once. */
  startsWork(call: CallFact): boolean {
    const site = { file: this.file, call };
    if (this.file.language.lifecycle.dialect !== "csharp") return false;
    return targetsOf(site).some(({ fact }) => fact.async) || this.file.looksLike("pendingCalls", calleeName(site));
  }

  /** The name of the last call in a chain, ignoring adapters such as `ConfigureAwait`. */
  lastNameOf(call: CallFact): string {
    const { file } = this;
    const names = writtenChainFrom({ file, call }).map((link) => calleeName({ file, call: link }));
    return names.findLast((name) => !file.looksLike("adapters", name)) ?? calleeName({ file, call });
  }

  /**
   * Whether a call's result keeps reading from the resource: a query, a stream, or a new object that carries the
   * stream.
   */
  givesView(call: CallFact): boolean {
    const { file } = this;
    const isCarried =
      call.constructs &&
      file.looksLike("streams", this.name) &&
      call.arguments.slice(1).some(({ place }) => place === this.place);
    return (
      isCarried ||
      file.looksLike("views", this.lastNameOf(call)) ||
      (call.usage === "returned" && file.modelSays(call, "ownsResult"))
    );
  }

  /** Whether the enclosing function is not async, and returns unfinished work. */
  get givesPendingResult(): boolean {
    const { file, fact, incoming, id } = this.fn;
    const isComposed = incoming.some((each) => file.looksLike("composers", calleeName(each)));
    return !fact.async && (isComposed || file.looksLike("pendingResults", file.unitOf(id)?.signature));
  }

  isReturned(call: CallFact): boolean {
    const last = writtenChainFrom({ file: this.file, call }).at(-1);
    return sinksOf(this.file, last?.results[0]).some(({ kind, event }) => kind === "return" && event.fn === call.fn);
  }

  /** Whether a call's task is dropped or stored outside the block, and nothing in the block waits. */
  isLeftUnfinished(call: CallFact): boolean {
    const { file, block } = this;
    const site = { file, call };
    const isOutside = (place: PlaceId) => !isDeclaredIn(file, place, block) || file.place(place).name === "_";
    const isPutAside =
      file.movesOfResult(call).some(({ kind, to }) => kind === "assign" && isOutside(to)) ||
      sinksOfResult(site).some(
        ({ kind, event }) => kind === "argument" && file.hasEffect(event, "stores") && isOutside(event.callee),
      );
    return (
      call.usage !== "awaited" &&
      (isPutAside || (isDropped(site) && !this.isHeldHere(call))) &&
      !isWaitedFor(site, block)
    );
  }

  /** Whether the callback that a call starts can still run after the block has ended. */
  isOutlivedBy(start: Invocation): boolean {
    const { file, fn, block } = this;
    const { call, symbol } = start;
    // Closing an executor or a timer finishes its work first.
    if (file.place(file.slotOf(call.callee)).closedAt !== undefined || this.isHeldHere(call)) return false;
    if (symbol?.model.effect === "registers") {
      const isRemoved = file.callsIn(fn.fact).some((each) => file.hasEffect(each, "cancels"));
      return ["parameter", "self"].includes(file.rootKindOf(call.callee)) && !isRemoved;
    }
    const handle = file.modelled(call).find((each) => each.handle)?.handle;
    const asksForResult = (place: PlaceId) => {
      const { base, name } = file.place(place);
      return handle !== undefined && file.valuesOf(base ?? -1).includes(handle) && name.toLowerCase() !== "start";
    };
    return (
      !isWaitedFor(start, block) &&
      !findAfter(fn, call, (node) => node.kind === "use" && asksForResult(node.event.place), leaves(block))
    );
  }

  /** Whether a call's result is itself a resource. */
  private isHeldHere(call: CallFact): boolean {
    return this.file.movesOfResult(call).some(({ to }) => this.file.place(to).closedAt !== undefined);
  }

  private isView(call: CallFact): boolean {
    return this.file.looksLike("views", calleeName({ file: this.file, call }));
  }

  private isOwnedMember(given: PlaceId): boolean {
    const { base, name } = this.file.place(given);
    return base === this.place && this.file.looksLike("ownedMembers", name);
  }
}
