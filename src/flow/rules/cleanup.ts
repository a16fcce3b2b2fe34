// What the rules on leaked timers and listeners share.
import { selectArguments } from "../../languages/library-model.js";
import { groupBy } from "../../model/collections.js";
import { type CallFact, spell } from "../../syntax/flow-facts.js";
import { unquoted } from "../../syntax/literals.js";
import { firstStringOf } from "../../syntax/outline/local-models.js";
import { calleeName } from "../chain.js";
import type { FlowFile } from "../flow-file.js";
import type { CallSite, FunctionValue, Invocation, LibraryCall, Value } from "../graph.js";
import type { Teardown } from "../teardown.js";

/** `setInterval`, or `window.addEventListener("resize")`. */
export function describeStart({ file, call }: CallSite): string {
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

/** Whether the listener is made on the spot by a call such as `bind`, so that nothing can equal it. */
function isFresh({ file, call }: LibraryCall): boolean {
  const producer = file.producerOf(call.arguments[1]?.place);
  if (!producer) return false;
  const wraps = ({ target, symbol }: Invocation) =>
    !symbol &&
    target.fact.results.some((result) =>
      target.file.movesInto(result).some(({ from }) => target.file.isFunctionLiteral(from)),
    );
  return file.modelsOf(producer).some(({ fresh }) => fresh) || file.invocationsAt(producer).some(wraps);
}

/** Whether a removal takes away this very listener. One that is spelled the same counts, where values are not known. */
function removes(removal: LibraryCall, start: LibraryCall): boolean {
  const [listener, removed] = [start, removal].map(({ call }) => call.arguments[1]?.place);
  if (removal.call.arguments.length < 2) return true;
  if (isFresh(start) || isFresh(removal) || (start.handle && isGiven(removal, start.handle))) return false;
  if (listener !== undefined && listener === removed) return true;
  const [known = [], others = []] = [start, removal].map(({ subjects }) => subjects.flatMap(({ values }) => values));
  const isLiteral = listener !== undefined && start.file.isFunctionLiteral(listener);
  return known.some((value) => others.includes(value)) || (!isLiteral && (known.length === 0 || others.length === 0));
}

const isGiven = ({ subjects }: LibraryCall, value: Value) => subjects.some((cell) => cell.holds(value));
const listenerOf = ({
  file,
  call: {
    arguments: [, listener],
  },
}: CallSite) => listener && file.textOf(listener);
const eventOf = ({ file, call }: CallSite) => firstStringOf(call, file.source.text);

/** A receiver and an event, as they are spelled. */
function resourceOf({ file, call }: LibraryCall, withEvent = true): string {
  const { base } = file.place(call.callee);
  const [event] = withEvent ? call.arguments : [];
  return `${base === undefined ? "" : spell(file.flow, base)}\0${event ? unquoted(file.textOf(event)) : ""}`;
}

/** The intervals and listeners that one file starts, and what may stop them. */
export class Repeaters {
  readonly starts: LibraryCall[];
  private readonly listeners: Map<string, LibraryCall[]>;
  private readonly removals: Map<string, LibraryCall[]>;
  #escaped?: Set<Value>;

  constructor(
    private readonly file: FlowFile,
    private readonly teardown: Teardown,
  ) {
    this.starts = file.allModelled.filter(({ symbol }) => symbol.model.repeats && !symbol.model.mustKeep);
    this.listeners = groupBy(this.starts, (start) => resourceOf(start));
    const removals = file.allModelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    this.removals = groupBy(removals, (removal) => resourceOf(removal));
  }

  /** A removal for the listener's receiver and event that takes away no listener at all. */
  idleRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const rivals = this.listeners.get(resourceOf(start)) ?? [];
    const idle = this.removals
      .get(resourceOf(start))
      ?.find((removal) => !rivals.some((each) => removes(removal, each)));
    // Two calls of `bind` never give the same function, however their receiver is spelled.
    const isTwin = (removal: LibraryCall) =>
      isFresh(removal) && eventOf(removal) === eventOf(start) && callbackOf(removal) === callbackOf(start);
    return idle ?? (isFresh(start) ? [...this.removals.values()].flat().find(isTwin) : undefined);
  }

  /** Whether most other listeners that the same function puts on the same receiver are removed somewhere. */
  isOddOneOut(start: LibraryCall): boolean {
    const siblings = this.starts.filter(
      (each) =>
        each !== start && each.call.fn === start.call.fn && resourceOf(each, false) === resourceOf(start, false),
    );
    const removed = siblings.filter((each) => this.removals.has(resourceOf(each)));
    return removed.length >= 2 && removed.length * 2 > siblings.length;
  }

  /** A removal of this very listener from another receiver or event, where there is none from its own. */
  strayRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const { file } = this;
    const removals = this.teardown.cancellationsOf(start).filter((each) => each.call.arguments.length > 1);
    const receiverOf = ({ call }: LibraryCall) => file.place(call.callee).base;
    const isGlobal = ({ call }: LibraryCall) => file.place(file.slotOf(call.callee)).kind === "global";
    const owner = file.place(receiverOf(start) ?? start.call.callee).base;
    const isCertainlyElsewhere = (removal: LibraryCall) => {
      if (removal.file !== file) return false;
      const [event, other] = [start, removal].map(eventOf);
      const receiver = receiverOf(removal);
      if (resourceOf(removal) === resourceOf(start) || !event || !other) return false;
      if (receiver === receiverOf(start) || (isGlobal(start) && isGlobal(removal))) return true;
      return (
        owner !== undefined &&
        receiver !== undefined &&
        (receiver === owner || file.movesInto(receiver).some(({ from }) => from === owner))
      );
    };
    if (cancelsItself(start) || !removals.every(isCertainlyElsewhere)) return undefined;
    return removals.find((removal) => !this.listeners.has(resourceOf(removal)));
  }

  /** Whether nothing can ever stop what the call starts. A handle that goes where it cannot be followed may. */
  isNeverStopped(start: LibraryCall): boolean {
    const { call, symbol, handle } = start;
    if (cancelsItself(start)) return false;
    const isForOtherEvent = (removal: LibraryCall) =>
      removal.call.arguments.length > 1 && eventOf(removal) && eventOf(start) && eventOf(removal) !== eventOf(start);
    // What `addEventListener` gives is nothing that a removal could take.
    const isMisnamed = (removal: LibraryCall) => symbol.model.cancelledBy && handle && isGiven(removal, handle);
    const isCancelled = this.teardown
      .cancellationsOf(start)
      .some((removal) => !isForOtherEvent(removal) && !isMisnamed(removal));
    if (symbol.model.effect !== "registers") return !isCancelled && !(handle && this.escaped.has(handle));
    const removals = [true, false].flatMap((withEvent) => this.removals.get(resourceOf(start, withEvent)) ?? []);
    const isForRival = (removal: LibraryCall) =>
      listenerOf(removal) !== listenerOf(start) &&
      (this.listeners.get(resourceOf(start)) ?? []).some((rival) => listenerOf(rival) === listenerOf(removal));
    const mayUnsubscribe = call.usage !== "discarded" && !symbol.model.cancelledBy;
    if (mayUnsubscribe || removals.some((each) => removes(each, start) && !isForRival(each))) return false;
    return isFresh(start) || !isCancelled;
  }

  /** What the file returns, or hands to something unknown. */
  private get escaped(): Set<Value> {
    const { file } = this;
    const isUnknown = (call: CallFact) => !file.isResolved(call) && file.modelled(call).length === 0;
    this.#escaped ??= new Set(
      [
        ...file.flow.calls.filter(isUnknown).flatMap((call) => call.arguments.flatMap(({ place }) => place ?? [])),
        ...file.flow.functions.flatMap(({ results }) => results),
      ].flatMap((place) => file.cell(place).values),
    );
    return this.#escaped;
  }
}

/** Whether a function is a hook that sets something up or takes it down: by its library, or by its name as a method. */
export function isHook({ file, id, incoming }: FunctionValue, phase: "mounts" | "unmounts"): boolean {
  const unit = file.unitOf(id);
  const isMember = unit?.role === "method" || unit?.kind === "object_property_callback";
  const byName = unit && isMember ? file.library.method(unit.name, undefined) : undefined;
  return (byName?.model[phase] ?? false) || incoming.some(({ symbol }) => symbol?.model[phase]);
}

export function callbackOf({ subjects }: LibraryCall): FunctionValue | undefined {
  return subjects.flatMap(({ values }) => values).find((value) => value.kind === "function");
}
