// What the rules on leaked timers and listeners share.
import { selectArguments } from "../../languages/library-model.js";
import { append, groupBy } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import { type CallFact, type PlaceId, pathOf, spell, type Use } from "../../syntax/flow-facts.js";
import { withCallees } from "../call-graph.js";
import { calleeName } from "../chain.js";
import { callerOf, type FlowFile } from "../flow-file.js";
import { type CallSite, type FunctionValue, isObject, type LibraryCall, type Value } from "../graph.js";
import type { Teardown } from "../teardown.js";
import { chainFrom, isDropped } from "../timing.js";
import { isNoCleanup } from "./components.js";
import { kindOfSlot } from "./escape.js";
import {
  emitterOf,
  emitterSlotOf,
  eventOf,
  isAssignedHandler,
  isFresh,
  isOnGlobal,
  isSamePhase,
  listenerOf,
  removes,
  resourceOf,
  spelledEventOf,
  takesResultOf,
} from "./listeners.js";
import type { Owner } from "./owners.js";

/** `setInterval`, or `window.addEventListener("resize")`. */
export function describeStart({ file, call }: CallSite): string {
  if (isAssignedHandler({ file, call })) return file.textOf(call).replace(/\s*=.*/s, "");
  const event = eventOf({ file, call });
  return `${spell(file.flow, call.callee) || calleeName({ file, call })}${event === undefined ? "" : `("${event}")`}`;
}

/** Whether the call is given its own means of cancellation, such as an abort signal. */
export function cancelsItself({ file, call, symbol }: Pick<LibraryCall, "file" | "call" | "symbol">): boolean {
  return selectArguments(symbol.model.cancelledBy, call.arguments).some(({ argument, path: [key] }) => {
    if (key === undefined) return true;
    const values = argument.place === undefined ? [] : file.cell(argument.place).values;
    return (
      file.textOf(argument).includes(key) || values.some((value) => value.kind === "object" && value.fields.has(key))
    );
  });
}

/** Code that replaces a listener of someone else's removes that one first. */
function takesAnothersAway({ call, subjects }: LibraryCall, start: LibraryCall): boolean {
  const isUnknown = subjects.every(({ values }) => values.length === 0);
  return isUnknown && call.fn === start.call.fn && call.end <= start.call.start;
}

/** The page's `addEventListener` gives nothing. A module's namesake, or one whose result is called on, does. */
function givesMeansToEnd(start: LibraryCall): boolean {
  const { file, call } = start;
  if (isOnGlobal(start)) return false;
  const isCalled = (holder: PlaceId) =>
    file.flow.uses.some(
      ({ kind, place }) => kind === "call" && (place === holder || file.place(place).base === holder),
    );
  if (call.usage === "returned") return file.place(emitterSlotOf(start)).kind === "import";
  return file.movesOutOf(call.results[0] ?? -1).some(({ to }) => isCalled(to));
}

/** Every ref has a field of the same name. */
function fieldNameOf(file: FlowFile, field: PlaceId): string {
  return file.producerOf(file.movesInto(file.slotOf(field))[0]?.from)
    ? spell(file.flow, field)
    : file.place(field).name;
}

/** Whether a class of the file inherits from the one that makes a call. */
function extendsFrom(file: FlowFile, { file: home, call }: CallSite): boolean {
  const classes = home.valuesOf(home.slotOf(call.arguments[0]?.place ?? call.callee));
  const bases = new Set(file.flow.moves.flatMap(({ kind, from }) => (kind === "inherit" ? file.valuesOf(from) : [])));
  for (const base of bases) for (const above of (isObject(base) && base.parents?.values) || []) bases.add(above);
  return classes.some((each) => bases.has(each));
}

const isOnlyRunBy = ({ incoming }: FunctionValue, { call }: CallSite) =>
  incoming.length > 0 && incoming.every((each) => each.call === call);

const siblingKeyOf = (start: LibraryCall) => `${start.call.fn} ${resourceOf(start, false)}`;

/** The intervals and listeners that one file starts, and what may stop them. */
export class Repeaters {
  readonly starts: LibraryCall[];
  /** The listeners for one event only. */
  readonly waiting: LibraryCall[];
  private readonly listeners: Map<string, LibraryCall[]>;
  private readonly removals: Map<string, LibraryCall[]>;
  #siblings?: Map<string, LibraryCall[]>;
  #removedSiblings?: Map<string, LibraryCall[]>;
  #fieldsHolding?: Map<Value, PlaceId[]>;
  #escaped?: Set<Value>;

  constructor(
    private readonly file: FlowFile,
    private readonly teardown: Teardown,
  ) {
    this.starts = file.allModelled.filter(({ symbol }) => symbol.model.repeats && !symbol.model.mustKeep);
    this.waiting = file.allModelled.filter(({ symbol }) => symbol.model.once);
    this.listeners = groupBy([...this.starts, ...this.waiting], (start) => resourceOf(start));
    const removals = file.allModelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    this.removals = groupBy(removals, (removal) => resourceOf(removal));
  }

  /** A removal for the listener's receiver and event that takes away no listener at all. */
  idleRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const rivals = this.listeners.get(resourceOf(start)) ?? [];
    // The same emitter may have had another name where that listener was added.
    const isForNamesake = (removal: LibraryCall) =>
      !isFresh(removal) &&
      [...this.starts, ...this.waiting].some(
        (each) =>
          resourceOf(each) !== resourceOf(start) &&
          spelledEventOf(each) === spelledEventOf(removal) &&
          listenerOf(each) === listenerOf(removal),
      );
    const isIdle = (removal: LibraryCall) =>
      !rivals.some((each) => removes(removal, each)) && !takesAnothersAway(removal, start) && !isForNamesake(removal);
    const idle = this.removals.get(resourceOf(start))?.find(isIdle) ?? this.eventlessRemovalFor(start);
    // What `bind` gives equals no other function, however the receiver is spelled.
    const isTwin = (removal: LibraryCall) =>
      (isFresh(removal) || callbackOf(start) !== undefined) &&
      eventOf(removal) === eventOf(start) &&
      callbackOf(removal) === callbackOf(start);
    return idle ?? (isFresh(start) ? [...this.removals.values()].flat().find(isTwin) : undefined);
  }

  /** As in `removeEventListener(listener)`, which takes the listener for the event. */
  private eventlessRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const misread = this.removals.get(`${resourceOf(start, false)}${listenerOf(start)}`);
    return misread?.find(({ call, symbol }) => call.arguments.length === 1 && symbol.model.captureFlag !== undefined);
  }

  /** Whether most other listeners that the same function puts on the same receiver are removed somewhere. */
  isOddOneOut(start: LibraryCall): boolean {
    this.#removedSiblings ??= groupBy(
      this.starts.filter(
        (each) => this.removals.has(resourceOf(each)) || this.teardown.cancellationsOf(each).length > 0,
      ),
      siblingKeyOf,
    );
    this.#siblings ??= groupBy(this.starts, siblingKeyOf);
    const [removed = [], all = []] = [this.#removedSiblings, this.#siblings].map((groups) =>
      groups.get(siblingKeyOf(start)),
    );
    return !removed.includes(start) && removed.length >= 2 && removed.length * 2 >= all.length;
  }

  /** A removal of this very listener from another receiver or event, where there is none from its own. */
  strayRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const { file } = this;
    const removals = this.teardown.cancellationsOf(start).filter((each) => each.call.arguments.length > 1);
    const owner = file.place(emitterOf(start) ?? start.call.callee).base;
    const isCertainlyElsewhere = (removal: LibraryCall) => {
      if (removal.file !== file) return false;
      const [event, other] = [start, removal].map(eventOf);
      const receiver = emitterOf(removal);
      if (resourceOf(removal) === resourceOf(start) || !event || !other) return false;
      if (receiver === emitterOf(start) || (isOnGlobal(start) && isOnGlobal(removal))) return true;
      return (
        owner !== undefined &&
        receiver !== undefined &&
        (receiver === owner || file.movesInto(receiver).some(({ from }) => from === owner))
      );
    };
    // Where other paths remove it, one that names only a wrong event still leaves it.
    const isOnlyOneOnItsPath = (removal: LibraryCall) =>
      removal.file === file &&
      resourceOf(removal, false) === resourceOf(start, false) &&
      listenerOf(removal) === listenerOf(start) &&
      [removal, start].every(
        (site) => eventOf(site) !== undefined || file.follows("constantNames", spelledEventOf(site)),
      ) &&
      !removals.some((other) => other !== removal && callerOf(other) === callerOf(removal));
    if (cancelsItself(start)) return undefined;
    const strays = removals.every(isCertainlyElsewhere) ? removals : removals.filter(isOnlyOneOnItsPath);
    return strays.find((removal) => !this.listeners.has(resourceOf(removal)));
  }

  /** Whether nothing can ever stop what the call starts. A handle that goes where it cannot be followed may. */
  isNeverStopped(start: LibraryCall): boolean {
    const { symbol, handle } = start;
    if (cancelsItself(start)) return false;
    const isForOtherEvent = (removal: LibraryCall) =>
      removal.call.arguments.length > 1 && eventOf(removal) && eventOf(start) && eventOf(removal) !== eventOf(start);
    const isMisnamed = (removal: LibraryCall) => symbol.model.cancelledBy && takesResultOf(removal, start);
    // To take itself off once the signal has fired is no more than `once` does.
    const comesTooLate = (removal: LibraryCall) =>
      isNoCleanup(removal) || (symbol.model.when !== undefined && isOnlyRunBy(callerOf(removal), start));
    const isCancelled = this.teardown
      .cancellationsOf(start)
      .some(
        (removal) =>
          !isForOtherEvent(removal) && !isMisnamed(removal) && !comesTooLate(removal) && isSamePhase(removal, start),
      );
    if (symbol.model.effect !== "registers")
      return !isCancelled && !(handle && this.escaped.has(handle)) && this.cancellationsByFieldName(start).length === 0;
    const removals = [true, false].flatMap((withEvent) => this.removals.get(resourceOf(start, withEvent)) ?? []);
    const isForRival = (removal: LibraryCall) =>
      listenerOf(removal) !== listenerOf(start) &&
      (this.listeners.get(resourceOf(start)) ?? []).some((rival) => listenerOf(rival) === listenerOf(removal));
    const mayUnsubscribe = (!symbol.model.cancelledBy || givesMeansToEnd(start)) && this.isResultOfUse(start);
    if (mayUnsubscribe || removals.some((each) => removes(each, start) && !isForRival(each) && !comesTooLate(each)))
      return false;
    return isFresh(start) || !isCancelled;
  }

  /** Whether a timer is left running when its owner goes, whatever else may cancel it. */
  outlasts(start: LibraryCall, { endings }: Owner): boolean {
    if (start.handle && this.escaped.has(start.handle)) return false;
    const cancellations = [...this.teardown.cancellationsOf(start), ...this.cancellationsByFieldName(start)];
    const touchesHandle = ({ file, id }: FunctionValue) =>
      file.within(id, "uses").some(({ place }) => start.handle && file.valuesOf(place).includes(start.handle));
    // A cleanup may also raise a flag on which the timer stops itself.
    const flags = [...endings].flatMap(({ file, id }) =>
      file === this.file ? file.within(id, "uses").filter(({ kind }) => kind === "write") : [],
    );
    const callback = callbackOf(start);
    const heeds = ({ place }: Use) =>
      callback?.file === this.file && this.file.usesIn(callback.fact).some((use) => use.place === place);
    // One that its own function clears further down is the time limit of that function's work.
    const limitsWork = ({ call }: LibraryCall) => call.fn === start.call.fn && call.start >= start.call.end;
    return (
      !cancellations.some((each) => endings.has(callerOf(each)) || limitsWork(each)) &&
      ![...endings].some(touchesHandle) &&
      !flags.some(heeds)
    );
  }

  /** The object of a field is often unknown, as a parameter's is. */
  private cancellationsByFieldName({ handle }: LibraryCall): LibraryCall[] {
    const { file } = this;
    const holders = handle ? (this.fieldsHolding.get(handle) ?? []) : [];
    const kept = new Set(holders.map((place) => fieldNameOf(file, place)));
    // A base class in another file may cancel what its heir keeps in a member.
    const isInherited = holders.some((place) => kindOfSlot(file, place) === "self");
    const reaches = (removal: LibraryCall, place: PlaceId) =>
      removal.file === file ||
      (isInherited && kindOfSlot(removal.file, place) === "self" && extendsFrom(file, removal));
    return kept.size === 0
      ? []
      : this.teardown.allCancellations.filter((removal) => {
          const place = removal.call.arguments[0]?.place;
          const isField = place !== undefined && removal.file.place(place).kind === "field";
          return (
            isField && kept.has(fieldNameOf(removal.file, place)) && reaches(removal, place) && !isNoCleanup(removal)
          );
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

  /** Whether what a registration gives may serve to undo it. A local that only gets a library's other calls does not. */
  private isResultOfUse({ call }: LibraryCall): boolean {
    const { file } = this;
    const holders = file.movesOutOf(call.results[0] ?? -1).map(({ to }) => to);
    const goesOn = (each: CallFact) =>
      file.modelsOf(each).some(({ effect }) => effect !== "cancels" && effect !== "continues");
    if (holders.length === 0) return !(isDropped({ file, call }) && chainFrom(file, call).every(goesOn));
    return holders.some((holder) => {
      const harmless = file.callsOn(holder).filter(goesOn);
      const { kind, base } = file.place(holder);
      const isOwnField = base !== undefined && file.place(base).kind === "self";
      const uses = isOwnField ? this.readsOfField(holder) : file.usesOf(holder);
      const isOnlyInside =
        callerOf({ file, call }).incoming.some(({ symbol }) => symbol?.model.mounts) &&
        uses.every((use) => covers(call, use));
      return (kind !== "local" && !isOwnField) || (uses.length > harmless.length && !isOnlyInside);
    });
  }

  private readsOfField(field: PlaceId): Use[] {
    const { name } = this.file.place(field);
    return this.file.flow.uses.filter(
      ({ kind, place }) => kind !== "write" && pathOf(this.file.flow, place).fields.includes(name),
    );
  }

  /** What the file returns, or hands to something unknown or to its state. */
  private get escaped(): Set<Value> {
    const { file } = this;
    const isUnknown = (call: CallFact) =>
      !file.isResolved(call) && file.modelsOf(call).every(({ setsState }) => setsState);
    const withFields = (value: Value) =>
      value.kind === "object" ? [value, ...[...value.fields.values()].flatMap(({ values }) => values)] : value;
    this.#escaped ??= new Set([
      ...file.flow.calls
        .filter(isUnknown)
        .flatMap((call) => call.arguments.flatMap(({ place }) => (place === undefined ? [] : file.valuesOf(place))))
        .flatMap(withFields),
      ...file.flow.functions.flatMap(({ results }) => results.flatMap((place) => file.valuesOf(place))),
    ]);
    return this.#escaped;
  }
}

export function callbackOf({ subjects }: LibraryCall): FunctionValue | undefined {
  return subjects.flatMap(({ values }) => values).find((value) => value.kind === "function");
}

/** Whether a timer's callback leads to the very call that armed it. */
export function armsItself(start: LibraryCall): boolean {
  const callback = start.symbol.model.effect === "schedules" ? callbackOf(start) : undefined;
  return callback !== undefined && withCallees([callback]).has(callerOf(start));
}

export const isInterval = ({ symbol }: LibraryCall) => symbol.model.effect === "schedules";
