// Finds the calls that release a timer, a listener or a connection, and the removals that are meant to and miss.
import { groupBy, remember } from "../../model/collections.js";
import { type CallFact, type PlaceId, pathOf } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { comesAfter } from "../paths/search.js";
import type { Cancellations } from "../summaries/cancellations.js";
import { callsInto, isSelf, originOf } from "../values/definitions.js";
import {
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  isObject,
  type LibraryCall,
  subjectValuesOf,
  type Value,
} from "../values/graph.js";
import { type Sink, sinksOfResult } from "../values/sinks.js";
import { isEnteredBy, isFalseCleanup, isHook } from "./components.js";
import {
  assignedPlaceOf,
  callbackOf,
  cancelsItself,
  emitterKeyOf,
  emitterKindOf,
  eventKeyOf,
  eventOf,
  isAcquisition,
  isAssignedHandler,
  isFresh,
  isManaged,
  isOnGlobal,
  isTimer,
  listenerArgumentOf,
  listenerKeyOf,
  ownEmitterCallsIn,
  phaseOf,
} from "./listeners.js";

const PARTS = ["function", "phase", "event", "receiver"] as const;
type Part = (typeof PARTS)[number];
/** For each part that a removal must repeat, whether it does. `undefined` if that is unknown. */
type Match = Record<Part, boolean | undefined>;

export interface Miss {
  removal: LibraryCall;
  part: Part;
}

export class Releases {
  readonly starts: LibraryCall[];
  private readonly removalsByEvent: Map<string, LibraryCall[]>;
  private readonly startsByEvent: Map<string, LibraryCall[]>;
  private readonly startsByFunction: Map<FunctionValue, LibraryCall[]>;
  private readonly siblings: Map<string, LibraryCall[]>;
  private readonly known = new Map<LibraryCall, LibraryCall[]>();
  #escaped?: Set<Value>;
  #fieldsHolding?: Map<Value, { to: PlaceId }[]>;

  constructor(
    private readonly file: FlowFile,
    private readonly cancellations: Cancellations,
  ) {
    const calls = [...file.allModelled, ...ownEmitterCallsIn(file)];
    this.starts = calls.filter(isAcquisition);
    this.startsByFunction = groupBy(this.starts, callerOf);
    const listeners = this.starts.filter((start) => !isTimer(start));
    this.startsByEvent = groupBy(listeners, eventKeyOf);
    this.siblings = groupBy(listeners, (start) => `${start.call.fn} ${emitterKeyOf(start)}`);
    const removals = calls.filter(({ symbol }) => symbol.model.effect === "cancels");
    this.removalsByEvent = groupBy(removals, eventKeyOf);
  }

  /** The calls that can release what `start` acquires. */
  of(start: LibraryCall): LibraryCall[] {
    return remember(this.known, start, () => {
      const all = isTimer(start)
        ? [
            ...this.cancellations.of({ ...start, subjects: [] }),
            ...this.byFieldName(start),
            ...this.byCollection(start),
          ]
        : this.removalsNear(start).filter((removal) => this.removes(removal, start));
      return all.filter((each) => !isFalseCleanup(each, start));
    });
  }

  startedBy(fn: FunctionValue): readonly LibraryCall[] {
    return this.startsByFunction.get(fn) ?? [];
  }

  /** The other listeners that the same function adds to the same emitter. */
  siblingsOf(start: LibraryCall): LibraryCall[] {
    return this.siblings.get(`${start.call.fn} ${emitterKeyOf(start)}`)?.filter((each) => each !== start) ?? [];
  }

  /** A removal that releases nothing, and differs from this listener's registration in just one part. */
  missOf(start: LibraryCall): Miss | undefined {
    for (const removal of isTimer(start) ? [] : this.removalsNear(start).filter(({ file }) => file === this.file)) {
      const match = this.compare(removal, start);
      const [part, other] = PARTS.filter((each) => match[each] === false);
      const isCopy = isFresh(start) && callbackOf(start) !== undefined && callbackOf(removal) === callbackOf(start);
      const isMeant = PARTS.every((each) => each === "phase" || match[each] !== undefined) || isCopy;
      if (!part || other || !isMeant || this.of(start).some(({ call }) => call.fn === removal.call.fn)) continue;
      if (this.of(start).length > 0 && part !== "event") continue;
      // A `once` needs no removal, so one elsewhere is for another listener.
      if (start.symbol.model.once && !encloses(callerOf(start), callerOf(removal))) continue;
      // A removal that comes first replaces someone else's listener.
      const replaces = removal.call.fn === start.call.fn && comesAfter(callerOf(start), removal.call, start.call);
      if (replaces && subjectValuesOf(removal).length === 0) continue;
      if (!this.startsByEvent.get(eventKeyOf(removal))?.some((each) => this.removes(removal, each)))
        return { removal, part };
    }
    return undefined;
  }

  /** Whether the means of release go to code that cannot be followed. */
  isHandedOn(start: LibraryCall): boolean {
    const { file } = this;
    if (cancelsItself(start) || isManaged(start)) return true;
    if (isTimer(start)) return start.handle !== undefined && this.escaped.has(start.handle);
    const handler = isAssignedHandler(start) ? assignedPlaceOf(start) : undefined;
    if (handler !== undefined)
      return (
        file.usesOf(file.slotOf(handler)).filter((use) => use.kind === "write" && use.place === handler).length > 1
      );
    return (!start.symbol.model.cancelledBy || returnsDisposer(start)) && isResultUsed(start);
  }

  private removalsNear(start: LibraryCall): LibraryCall[] {
    // A removal may omit the event, or have the listener in its place.
    const keys = [eventKeyOf(start), "", listenerKeyOf(start) ?? ""];
    const copies = copiesOfListener(start);
    const ofCopies = copies.length > 0 ? [...this.removalsByEvent.values()].flat() : [];
    return [
      ...new Set([
        ...keys.flatMap((key) => this.removalsByEvent.get(key) ?? []),
        ...ofCopies.filter((removal) => copies.includes(listenerKeyOf(removal) ?? "")),
        ...this.cancellations.of(start),
      ]),
    ];
  }

  private removes(removal: LibraryCall, start: LibraryCall): boolean {
    const match = this.compare(removal, start);
    return !Object.values(match).includes(false) && Boolean(match.function || (match.receiver && match.event));
  }

  private compare(removal: LibraryCall, start: LibraryCall): Match {
    const { length } = removal.call.arguments;
    const receiver = this.isSameReceiver(removal, start);
    const isNamed = this.cancellations.of(start).includes(removal);
    // Only the DOM's removal needs all of its arguments.
    if (length < 2 && removal.symbol.model.captureFlag !== undefined)
      return { function: isNamed || eventKeyOf(removal) === listenerKeyOf(start), event: false, receiver, phase: true };
    if (length < 2) {
      const event = length === 0 || eventKeyOf(removal) === eventKeyOf(start) || undefined;
      return {
        function: isNamed || undefined,
        event,
        receiver: length === 0 ? receiver || undefined : receiver,
        phase: true,
      };
    }
    const isConstant = (site: LibraryCall) => eventOf(site) || site.file.looksLike("constants", eventKeyOf(site));
    const isComparable = [removal, start].every(isConstant) && !eventOf(removal) === !eventOf(start);
    const phases = [removal, start].map(phaseOf);
    return {
      function: isSameListener(removal, start),
      event: eventKeyOf(removal) === eventKeyOf(start) || (isComparable ? false : undefined),
      receiver,
      phase: phases.includes("unknown") ? undefined : phases[0] === phases[1],
    };
  }

  /** Two names may be aliases, unless both are globals, one holds the other, or one function listens to both. */
  private isSameReceiver(removal: LibraryCall, start: LibraryCall): boolean | undefined {
    const [removed, added] = [emitterKeyOf(removal), emitterKeyOf(start)];
    if (removal.file !== this.file) return undefined;
    if (removed === added) return true;
    const isOther =
      (isOnGlobal(removal) && isOnGlobal(start)) ||
      (removed !== "" && added.replace(/\.[^.]+$/, "") === removed) ||
      this.siblings.has(`${start.call.fn} ${removed}`);
    return isOther ? false : undefined;
  }

  /** Matches a timer to its cancellations by the field that holds its handle, since the object is often unknown. */
  private byFieldName(start: LibraryCall): LibraryCall[] {
    const { file } = this;
    this.#fieldsHolding ??= groupBy(
      file.flow.moves
        .filter(({ to }) => file.place(to).kind === "field")
        .flatMap(({ from, to }) => file.valuesOf(from).map((value) => ({ value, to }))),
      ({ value }) => value,
    );
    const holders = ((start.handle && this.#fieldsHolding.get(start.handle)) ?? []).map(({ to }) => to);
    const kept = new Set(holders.map((place) => fieldNameOf(file, place)));
    // A base class in another file may cancel a handle that its subclass keeps in a member.
    const isMember = holders.some((place) => file.rootKindOf(place) === "self");
    return (kept.size > 0 ? this.cancellations.all : []).filter(({ file: home, call }) => {
      const given = call.arguments[0]?.place;
      const place = given === undefined ? undefined : originOf(home, given);
      if (place === undefined || home.place(place).kind !== "field" || !kept.has(fieldNameOf(home, place)))
        return false;
      return home === file || (isMember && extendsFrom(file, home.valuesOf(home.slotOf(place))));
    });
  }

  /** Matches a timer in a collection to a call like `timers.forEach(clearTimeout)`. */
  private byCollection(start: LibraryCall): LibraryCall[] {
    const { file } = this;
    const isCanceller = (value: Value) => value.kind === "library" && value.symbol.model.effect === "cancels";
    const isCollected = sinksOfResult(start).some(
      ({ kind, event, isNested }) => isNested || (kind === "argument" && file.hasEffect(event, "stores")),
    );
    return isCollected ? file.allModelled.filter((each) => subjectValuesOf(each).some(isCanceller)) : [];
  }

  /** The values that the file returns, passes to unknown code, or stores in component state. */
  private get escaped(): Set<Value> {
    const { file } = this;
    const isUnknown = (call: CallFact) =>
      !file.isResolved(call) && file.modelsOf(call).every(({ setsState }) => setsState) && !file.isTrivial(call.callee);
    const withFields = (value: Value) =>
      value.kind === "object" ? [value, ...[...value.fields.values()].flatMap(({ values }) => values)] : value;
    this.#escaped ??= new Set([
      ...file.flow.calls
        .filter(isUnknown)
        .flatMap((call) => call.arguments.flatMap(({ place = -1 }) => file.valuesOf(place)))
        .flatMap(withFields),
      ...file.functions
        .filter((fn) => !isEnteredBy(fn, "awaitable") && !isResultDropped(fn))
        .flatMap(({ fact }) => fact.results.flatMap((place) => file.valuesOf(place))),
    ]);
    return this.#escaped;
  }
}

const isResultDropped = ({ incoming }: FunctionValue) =>
  incoming.length > 0 && incoming.every(({ call }) => call.usage === "discarded");

function isSameListener(removal: LibraryCall, start: LibraryCall): boolean | undefined {
  const { file, handle } = start;
  // The DOM's `addEventListener` returns `undefined`, and not the listener.
  const takesResult = handle !== undefined && removal.subjects.some((cell) => cell.holds(handle));
  if (isFresh(start) || isFresh(removal) || takesResult) return takesResult && !start.symbol.model.cancelledBy;
  const [added = [], removed = []] = [start, removal].map(subjectValuesOf);
  const { place } = listenerArgumentOf(start) ?? {};
  if (added.some((value) => removed.includes(value))) return true;
  if (place !== undefined && file.usesOf(place).length <= 1 && file.isFunctionLiteral(originOf(file, place)))
    return false;
  const isKnown = added.length > 0 && removed.length > 0;
  // Two functions may each have a local of this name.
  if (isKnown && place !== undefined && file.place(place).kind === "local") return false;
  if ([listenerKeyOf(start), ...copiesOfListener(start)].includes(listenerKeyOf(removal))) return true;
  return isKnown ? false : undefined;
}

/** A listener that is a parameter has no known value, but may be removed through a member that stores it. */
function copiesOfListener(start: LibraryCall): string[] {
  const [{ file }, { place = -1 } = {}] = [start, listenerArgumentOf(start)];
  const copies = file.flow.places[place]?.kind === "parameter" ? file.movesOutOf(place) : [];
  return copies.map(({ to }) => file.spell(to)).filter(Boolean);
}

/** Whether a call's result may be used to undo it. Adding listeners to it does not count. */
function isResultUsed(start: LibraryCall): boolean {
  const { file } = start;
  const calls = new Set([start.call]);
  const isInOwnCallback = ({ event }: Sink) =>
    event.fn !== start.call.fn && isIn(start.call, event) && isHook(callerOf(start), "mounts");
  const isMemberRead = (sink: Sink) => sink.kind === "read" && sink.event.place !== sink.place;
  for (const call of calls) {
    const sinks = sinksOfResult({ file, call }).filter((sink) => !(start.symbol.model.opens && isMemberRead(sink)));
    if (call.usage === "used" && sinks.length + file.movesOfResult(call).length === 0) return true;
    for (const sink of sinks) {
      const holder = holderAt(file, sink);
      if (sink.kind === "receiver" && continuesChain(file, sink.event)) calls.add(sink.event);
      else if (holder === undefined ? sink.kind !== "await" && !isInOwnCallback(sink) : isReadElsewhere(file, holder))
        return true;
    }
  }
  return false;
}

/** The variable, field or collection that a sink stores into. */
export function holderAt(file: FlowFile, { kind, event }: Sink): PlaceId | undefined {
  if (kind === "store") return event.to;
  return kind === "argument" && file.hasEffect(event, "stores") ? file.place(event.callee).base : undefined;
}

/** Any variable or field may be read elsewhere, except a member of `this`, whose reads are taken to be in its file. */
function isReadElsewhere(file: FlowFile, holder: PlaceId): boolean {
  const { name, base } = file.place(holder);
  if (!isSelf(file, base)) return true;
  const reads = file.flow.uses.filter(
    ({ kind, place }) => kind !== "write" && pathOf(file.flow, place).fields.includes(name),
  );
  return reads.length > file.callsOn(holder).filter((call) => continuesChain(file, call)).length;
}

const continuesChain = (file: FlowFile, call: CallFact) =>
  file
    .modelsOf(call)
    .some(({ effect, unmounts }) => (!effect || effect === "registers" || effect === "stores") && !unmounts);

/** The DOM's `addEventListener` returns no disposer, but an imported one does, as does one whose result is called. */
function returnsDisposer(start: LibraryCall): boolean {
  const { file, call } = start;
  const isCalled = (holder: PlaceId) => file.callsOf(holder).length + file.callsOn(holder).length > 0;
  const kind = emitterKindOf(start);
  return kind === "import" || (kind !== "global" && file.movesOfResult(call).some(({ to }) => isCalled(to)));
}

/** Every ref has a `current`, so a direct field of a call's result is keyed by its whole path. */
function fieldNameOf(file: FlowFile, field: PlaceId): string {
  const { base = field, name } = file.place(field);
  return callsInto(file, base).length > 0 ? file.spell(field) : name;
}

/** Whether a class in the file inherits from one of `classes`. */
function extendsFrom(file: FlowFile, classes: readonly Value[]): boolean {
  const bases = new Set(file.flow.moves.flatMap(({ kind, from }) => (kind === "inherit" ? file.valuesOf(from) : [])));
  for (const base of bases) for (const above of (isObject(base) && base.parents?.values) || []) bases.add(above);
  return classes.some((each) => bases.has(each));
}
