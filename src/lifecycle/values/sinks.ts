// Finds where a value goes from the expression that makes it, looking through variables, conditionals and literals.
import { remember } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import type { Await } from "../../syntax/control-facts.js";
import type { CallFact, FunctionId, Move, PlaceId, Use } from "../../syntax/flow-facts.js";
import type { CallSite, FlowFile } from "./graph.js";

interface Holder {
  place: PlaceId;
  /** The place holds the value as an element or a property. */
  isNested: boolean;
  /** The place holds the result of awaiting the value. */
  isSettled: boolean;
}

export type Sink = Holder &
  (
    | { kind: "await"; event: Await }
    /** `store`: into a field, or into a variable of another function. */
    | { kind: "return" | "store"; event: Move }
    /** `receiver`: one of the value's methods is called. */
    | { kind: "argument" | "receiver" | "callee"; event: CallFact }
    /** Any other use, such as an operand or a member read. */
    | { kind: "read"; event: Use }
  );

const known = new WeakMap<FlowFile, Map<PlaceId, Sink[]>>();
const spanOf = (event: Sink["event"]): Span => ("at" in event ? { start: event.at, end: event.end } : event);

/** A value's sinks in the function that makes it, and in closures that capture a variable holding it. */
export function sinksOf(file: FlowFile, origin: PlaceId | undefined): readonly Sink[] {
  if (origin === undefined) return [];
  const byOrigin = remember(known, file, () => new Map<PlaceId, Sink[]>());
  return remember(byOrigin, origin, () => {
    const home = file.place(origin).owner;
    const holders = new Map([[origin, { place: origin, isNested: false, isSettled: false }]]);
    const sinks: Sink[] = [];
    for (const holder of holders.values()) {
      const isLocal = holder.place === origin || isLocalTo(file, holder.place, home);
      const add = (next: Holder) => holders.has(next.place) || holders.set(next.place, next);
      for (const sink of sinksAt(file, holder, isLocal ? undefined : home, add)) sinks.push(sink);
    }
    return sinks;
  });
}

export const sinksOfResult = ({ file, call }: CallSite): readonly Sink[] => sinksOf(file, call.results[0]);

function isLocalTo(file: FlowFile, place: PlaceId, fn: FunctionId): boolean {
  const { kind, owner } = file.place(place);
  return owner >= fn && (kind === "local" || kind === "temporary" || kind === "parameter");
}

/** A field or outer variable is followed in the function `only`, since elsewhere it may hold another value. */
function sinksAt(file: FlowFile, holder: Holder, only: FunctionId | undefined, add: (next: Holder) => void): Sink[] {
  const { place } = holder;
  const here = <Event extends { fn: FunctionId }>(events: readonly Event[]) =>
    only === undefined ? events : events.filter(({ fn }) => fn === only);
  const awaits = here(file.awaitsOf(place));
  const at = (event: Sink["event"]): Holder => ({
    ...holder,
    isSettled: holder.isSettled || awaits.some((each) => covers(spanOf(event), each)),
  });
  const sinks: Sink[] = awaits.map((event) => ({ ...holder, kind: "await", event }));
  const moves = here(file.movesOutOf(place)).filter(({ kind }) => kind !== "type");
  for (const event of moves) {
    const { to, kind, fn } = event;
    const slot = file.slotOf(to);
    if (kind === "return") sinks.push({ ...at(event), kind: "return", event });
    else if (kind === "property" || kind === "inherit") add({ ...at(event), place: slot, isNested: true });
    else {
      if (!isLocalTo(file, to, fn)) sinks.push({ ...at(event), kind: "store", event });
      if (kind !== "export") add({ ...at(event), place: to });
    }
  }
  for (const event of here(file.takersOf(place))) {
    sinks.push({ ...at(event), kind: "argument", event });
    const { base } = file.place(event.callee);
    if (base !== undefined && file.hasEffect(event, "stores")) add({ ...at(event), place: base, isNested: true });
  }
  for (const event of here(file.callsOn(place))) sinks.push({ ...at(event), kind: "receiver", event });
  for (const event of here(file.callsOf(place))) sinks.push({ ...at(event), kind: "callee", event });
  const reads = here(file.usesOf(file.slotOf(place))).filter((use) => isUnexplained(file, use, place, moves, awaits));
  return [...sinks, ...reads.map((event): Sink => ({ ...holder, kind: "read", event }))];
}

function isUnexplained(file: FlowFile, use: Use, place: PlaceId, moves: readonly Move[], awaits: readonly Await[]) {
  if (use.kind === "type" || use.kind === "write") return false;
  if (use.place !== place) {
    let step = file.place(use.place).base;
    if (use.kind === "call" && step === place) return false;
    while (step !== undefined && step !== place) step = file.place(step).base;
    return step === place;
  }
  const isConsumed = [...moves, ...awaits].some((event) => event.fn === use.fn && covers(spanOf(event), use));
  return use.kind === "read" && !isConsumed && !file.callTaking(use);
}

/** How a function uses a call's result, looking through variables: `const p = f(); await p` is `awaited`. */
export function usageOf(site: CallSite): CallFact["usage"] {
  const { file, call } = site;
  if (call.usage !== "used") return call.usage;
  const sinks = sinksOfResult(site).filter(({ isNested, isSettled }) => !isNested && !isSettled);
  if (sinks.some(({ kind, event }) => kind === "await" && event.fn === call.fn)) return "awaited";
  if (sinks.some(({ kind, event }) => kind === "return" && event.fn === call.fn)) return "returned";
  const variables = file.movesOfResult(call).filter(({ kind }) => kind === "assign");
  return variables.length > 0 && sinksOfResult(site).length === 0 ? "discarded" : "used";
}

/** A call and the calls chained on its result: `load().then(a).catch(b)`. An `await` ends the chain. */
export function chainFrom({ file, call }: CallSite): CallFact[] {
  const chain = new Set([call]);
  for (const link of chain) {
    const [next, other] = link.usage === "used" ? sinksOf(file, link.results[0]) : [];
    if (next?.kind === "receiver" && !other && !next.isNested && next.event.fn === call.fn) chain.add(next.event);
  }
  return [...chain];
}

const lastOfChain = (site: CallSite): CallSite => ({
  file: site.file,
  call: chainFrom(site).at(-1) ?? site.call,
});

/** Whether the result of a call, or of the chain that it starts, is ignored. */
export const isDropped = (site: CallSite): boolean => usageOf(lastOfChain(site)) === "discarded";

/** Whether a move takes the awaited result of its source, and not the promise itself. */
export const isSettledBy = (file: FlowFile, move: Move): boolean =>
  file.awaitsOf(move.from).some((each) => covers(spanOf(move), each));

/** Like `chainFrom`, but within one expression: variables are not followed. */
export function writtenChainFrom({ file, call }: CallSite): CallFact[] {
  const chain = new Set([call]);
  for (const link of chain)
    for (const next of link.usage === "used" ? file.callsOn(link.results[0] ?? -1) : []) chain.add(next);
  return [...chain];
}
