// Finds the code that may stop the timers and listeners which a file starts.
import { append, remember } from "../../model/collections.js";
import { type CallFact, type PlaceId, pathOf } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { isIn } from "../paths/regions.js";
import { comesAfter } from "../paths/search.js";
import { withCallees } from "../summaries/call-graph.js";
import type { Cancellations } from "../summaries/cancellations.js";
import { callsInto, isSelf } from "../values/definitions.js";
import {
  type CallSite,
  callerOf,
  type FlowFile,
  type FunctionValue,
  isObject,
  type LibraryCall,
  type Value,
} from "../values/graph.js";
import { type Sink, sinksOfResult } from "../values/sinks.js";
import { isEnteredBy, isFalseCleanup, isHook, type Owner } from "./components.js";
import {
  callbackOf,
  cancelsItself,
  emitterKindOf,
  eventOf,
  isFresh,
  isManaged,
  isSamePhase,
  isTimer,
  takesResultOf,
} from "./listeners.js";
import { Removals } from "./removals.js";

const known = new WeakMap<FlowFile, Releases>();

export const releasesIn = (file: FlowFile, analysis: Analysis): Releases =>
  remember(known, file, () => new Releases(file, analysis.cancellations));

export class Releases {
  /** Intervals, and listeners that fire on every event. */
  readonly repeating: LibraryCall[];
  /** Listeners that fire once. */
  readonly waiting: LibraryCall[];
  readonly removals: Removals;
  #fieldsHolding?: Map<Value, PlaceId[]>;
  #escaped?: Set<Value>;

  constructor(
    private readonly file: FlowFile,
    private readonly cancellations: Cancellations,
  ) {
    this.repeating = file.allModelled.filter(({ symbol }) => symbol.model.repeats && !symbol.model.mustKeep);
    this.waiting = file.allModelled.filter(({ symbol }) => symbol.model.once);
    this.removals = new Removals(file, cancellations, [...this.repeating, ...this.waiting]);
  }

  /** The calls that can stop a timer or listener. */
  of(start: LibraryCall): LibraryCall[] {
    const { model } = start.symbol;
    const isForOtherEvent = (removal: LibraryCall) =>
      removal.call.arguments.length > 1 && eventOf(removal) && eventOf(start) && eventOf(removal) !== eventOf(start);
    const byValue = this.cancellations
      .of(start)
      .filter(
        (each) =>
          !isForOtherEvent(each) && !(model.cancelledBy && takesResultOf(each, start)) && isSamePhase(each, start),
      );
    const all = isTimer(start)
      ? [...byValue, ...this.byFieldName(start)]
      : [...(isFresh(start) ? [] : byValue), ...this.removals.of(start)];
    // An abort listener that only removes itself does no more than `once`: it stays if the signal never fires.
    const isOnlyRunByIt = ({ incoming }: FunctionValue) =>
      incoming.length > 0 && incoming.every(({ call }) => call === start.call);
    return all.filter((each) => !isFalseCleanup(each) && !(model.when && isOnlyRunByIt(callerOf(each))));
  }

  /** Whether the means to stop a timer or listener escapes to code that cannot be followed. */
  cancellerEscapes(start: LibraryCall): boolean {
    if (cancelsItself(start) || isManaged(start)) return true;
    if (isTimer(start)) return start.handle !== undefined && this.escaped.has(start.handle);
    return (!start.symbol.model.cancelledBy || returnsDisposer(start)) && this.isResultUsed(start);
  }

  isNeverStopped(start: LibraryCall): boolean {
    return !this.cancellerEscapes(start) && this.of(start).length === 0;
  }

  /** Whether a timer or listener is still running after its owner's cleanups, even if other code may stop it. */
  outlives(start: LibraryCall, { cleanups, guards }: Owner): boolean {
    if (this.cancellerEscapes(start)) return false;
    const { handle } = start;
    const touchesHandle = ({ file, id }: FunctionValue) =>
      file.within(id, "uses").some(({ place }) => handle && file.valuesOf(place).includes(handle));
    // A timer that its own function clears later is a time limit on that function's work.
    const limitsWork = (each: LibraryCall) =>
      callerOf(each) === callerOf(start) && comesAfter(callerOf(start), start.call, each.call);
    if (
      this.of(start).some((each) => cleanups.has(callerOf(each)) || limitsWork(each)) ||
      [...cleanups].some(touchesHandle)
    )
      return false;
    // A cleanup may instead set a flag that the callback checks.
    const callback = callbackOf(start);
    const running = callback ? [...withCallees(callback.file.functionsIn(callback.fact))] : [];
    return !running.some((fn) => fn.file === this.file && guards.isCheckedIn(fn));
  }

  /** Whether a registration's result may be used to undo it. Chaining more library calls on it does not count. */
  private isResultUsed(start: CallSite): boolean {
    const { file } = this;
    const calls = new Set([start.call]);
    const isInOwnCallback = ({ event }: Sink) =>
      event.fn !== start.call.fn && isIn(start.call, event) && isHook(callerOf(start), "mounts");
    for (const call of calls) {
      const sinks = sinksOfResult({ file, call });
      if (call.usage === "used" && sinks.length + file.movesOfResult(call).length === 0) return true;
      for (const sink of sinks) {
        if (sink.kind === "receiver" && continuesChain(file, sink.event)) calls.add(sink.event);
        else if (
          sink.kind === "store" ? this.isReadElsewhere(sink.event.to) : sink.kind !== "await" && !isInOwnCallback(sink)
        )
          return true;
      }
    }
    return false;
  }

  /**
   * Any variable or field may be read elsewhere, except a member of `this`, whose reads are taken to be in this file.
   */
  private isReadElsewhere(holder: PlaceId): boolean {
    const { file } = this;
    const { name, base } = file.place(holder);
    if (!isSelf(file, base)) return true;
    const reads = file.flow.uses.filter(
      ({ kind, place }) => kind !== "write" && pathOf(file.flow, place).fields.includes(name),
    );
    return reads.length > file.callsOn(holder).filter((call) => continuesChain(file, call)).length;
  }

  /** Matches a timer to its cancellations by the field that holds its handle, since the object is often unknown. */
  private byFieldName({ handle }: LibraryCall): LibraryCall[] {
    const { file } = this;
    const holders = handle && this.fieldsHolding.get(handle);
    if (!holders) return [];
    const kept = new Set(holders.map((place) => fieldNameOf(file, place)));
    // A base class in another file may cancel a handle that its subclass keeps in a member.
    const isMember = holders.some((place) => file.rootKindOf(place) === "self");
    return this.cancellations.all.filter(({ file: home, call }) => {
      const place = call.arguments[0]?.place;
      if (place === undefined || home.place(place).kind !== "field" || !kept.has(fieldNameOf(home, place)))
        return false;
      return home === file || (isMember && extendsFrom(file, home.valuesOf(home.slotOf(place))));
    });
  }

  private get fieldsHolding(): Map<Value, PlaceId[]> {
    const { file } = this;
    if (this.#fieldsHolding) return this.#fieldsHolding;
    this.#fieldsHolding = new Map();
    for (const { from, to } of file.flow.moves.filter(({ to }) => file.place(to).kind === "field"))
      for (const value of file.valuesOf(from)) append(this.#fieldsHolding, value, to);
    return this.#fieldsHolding;
  }

  /** The values that the file returns, passes to unknown code, or stores in component state. */
  private get escaped(): Set<Value> {
    const { file } = this;
    const isUnknown = (call: CallFact) =>
      !file.isResolved(call) &&
      file.modelsOf(call).every(({ setsState }) => setsState) &&
      !file.looksLike("trivialCalls", file.spell(call.callee));
    const withFields = (value: Value) =>
      value.kind === "object" ? [value, ...[...value.fields.values()].flatMap(({ values }) => values)] : value;
    this.#escaped ??= new Set([
      ...file.flow.calls
        .filter(isUnknown)
        .flatMap((call) => call.arguments.flatMap(({ place = -1 }) => file.valuesOf(place)))
        .flatMap(withFields),
      ...file.functions
        .filter((fn) => !isEnteredBy(fn, "awaitable"))
        .flatMap(({ fact }) => fact.results.flatMap((place) => file.valuesOf(place))),
    ]);
    return this.#escaped;
  }
}

const continuesChain = (file: FlowFile, call: CallFact) =>
  file.modelsOf(call).some(({ effect }) => effect !== "cancels" && effect !== "continues");

/**
 * Whether a registration returns a disposer. The DOM's `addEventListener` does not, but an imported one does, as does
 * one whose result is called.
 */
function returnsDisposer(start: CallSite): boolean {
  const { file, call } = start;
  const isCalled = (holder: PlaceId) => file.callsOf(holder).length + file.callsOn(holder).length > 0;
  const kind = emitterKindOf(start);
  return kind === "import" || (kind !== "global" && file.movesOfResult(call).some(({ to }) => isCalled(to)));
}

/** Every ref has a `current`, so a field of a call's result is keyed by its whole path. */
function fieldNameOf(file: FlowFile, field: PlaceId): string {
  return callsInto(file, file.slotOf(field)).length > 0 ? file.spell(field) : file.place(field).name;
}

/** Whether a class in the file inherits from one of `classes`. */
function extendsFrom(file: FlowFile, classes: readonly Value[]): boolean {
  const bases = new Set(file.flow.moves.flatMap(({ kind, from }) => (kind === "inherit" ? file.valuesOf(from) : [])));
  for (const base of bases) for (const above of (isObject(base) && base.parents?.values) || []) bases.add(above);
  return classes.some((each) => bases.has(each));
}
