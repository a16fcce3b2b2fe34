// When the calls that add and remove a listener mean the same one.
import { selectArguments } from "../../languages/library-model.js";
import { type PlaceId, spell } from "../../syntax/flow-facts.js";
import { stringIn, unquoted } from "../../syntax/literals.js";
import { type CallSite, type Invocation, type LibraryCall, subjectValuesOf } from "../values/graph.js";

/** A helper such as `on(window, "resize", listener)` takes as an argument what is otherwise the receiver. */
function takesEmitter({ file, call }: CallSite): boolean {
  const [first, second, third] = call.arguments;
  if (!second || !third || first?.place === undefined) return false;
  return file.place(call.callee).base === undefined || stringIn(file.textOf(second)) !== undefined;
}

const eventAndListenerOf = (site: CallSite) => site.call.arguments.slice(takesEmitter(site) ? 1 : 0);

/** What the listener is put on. A global function has none. */
export function emitterOf(site: CallSite): PlaceId | undefined {
  return takesEmitter(site) ? site.call.arguments[0]?.place : site.file.place(site.call.callee).base;
}

/** The variable through which the emitter is reached, else the global function itself. */
export const emitterSlotOf = (site: CallSite): PlaceId => site.file.slotOf(emitterOf(site) ?? site.call.callee);

/** The queries make a call of `target.onevent = handler`, under this keyword. */
export const isAssignedHandler = ({ file, call }: CallSite) => file.place(call.callee).name === "assigned handler";

/** An object that listens to another through its own method, as in `this.on(player, "pause", hide)`, ends that itself. */
export const isManaged = (site: CallSite) =>
  takesEmitter(site) && site.file.place(site.file.slotOf(site.call.callee)).kind === "self";

export const isOnGlobal = (site: CallSite) => site.file.place(emitterSlotOf(site)).kind === "global";

/** Whether the listener is made on the spot by a call such as `bind`, so that nothing can equal it. */
export function isFresh(site: LibraryCall): boolean {
  const { file } = site;
  const producer = file.producerOf(eventAndListenerOf(site)[1]?.place);
  if (!producer) return false;
  const wraps = ({ target, symbol }: Invocation) =>
    !symbol &&
    target.fact.results.some((result) =>
      target.file.movesInto(result).some(({ from }) => target.file.isFunctionLiteral(from)),
    );
  return file.modelsOf(producer).some(({ fresh }) => fresh) || file.invocationsAt(producer).some(wraps);
}

/** Whether a removal takes away this very listener. One that is spelled the same counts, where values are not known. */
export function removes(removal: LibraryCall, start: LibraryCall): boolean {
  const [listener, removed] = [start, removal].map((site) => eventAndListenerOf(site)[1]?.place);
  if (removal.call.arguments.length < 2) return true;
  if (isFresh(start) || isFresh(removal) || takesResultOf(removal, start) || !isSamePhase(removal, start)) return false;
  if (listener !== undefined && listener === removed) return true;
  const [known = [], others = []] = [start, removal].map(subjectValuesOf);
  const isLiteral = listener !== undefined && start.file.isFunctionLiteral(listener);
  return known.some((value) => others.includes(value)) || (!isLiteral && (known.length === 0 || others.length === 0));
}

/** The removals that name a member in which the code has put the listener, a parameter of unknown value. */
export function removesKeptCopy(removals: readonly LibraryCall[], start: LibraryCall): LibraryCall[] {
  const { file } = start;
  const listener = eventAndListenerOf(start)[1]?.place;
  if (listener === undefined || file.place(listener).kind !== "parameter") return [];
  const copies = file.movesOutOf(listener).map(({ to }) => spell(file.flow, to));
  return removals.filter((removal) => copies.includes(listenerOf(removal) ?? "\0"));
}

/** A listener for the capture phase is another one than the same function for the bubbling phase. */
export function isSamePhase(removal: LibraryCall, start: LibraryCall): boolean {
  const [removed, added] = [removal, start].map(phaseOf);
  return removed === "unknown" || added === "unknown" || removed === added;
}

function phaseOf({ file, call, symbol }: LibraryCall): "capture" | "bubble" | "the caller's" | "unknown" {
  if (symbol.model.captureFlag === undefined) return "unknown";
  const [flag] = selectArguments(symbol.model.captureFlag, call.arguments);
  if (!flag) return "bubble";
  const { place } = flag.argument;
  if (place !== undefined && file.place(place).kind === "parameter") return "the caller's";
  const text = file.textOf(flag.argument);
  if (/^true$|\bcapture["']?\s*:\s*true\b/.test(text)) return "capture";
  return text === "false" || (text.startsWith("{") && !/capture|\.\.\./.test(text)) ? "bubble" : "unknown";
}

/** Whether its options ask for one event only. */
export const isOnce = ({ file, call }: CallSite) =>
  call.arguments.slice(2).some((given) => /\bonce\b(?!["']?\s*:\s*false\b)/.test(file.textOf(given)));

/** Whether a removal is given what the registration gave, which for `addEventListener` is nothing. */
export function takesResultOf(removal: LibraryCall, { handle }: LibraryCall): boolean {
  return handle !== undefined && removal.subjects.some((cell) => cell.holds(handle));
}

export function listenerOf(site: CallSite): string | undefined {
  const [, listener] = eventAndListenerOf(site);
  return listener && site.file.code.spell(listener);
}

export function eventOf(site: CallSite): string | undefined {
  const [event] = eventAndListenerOf(site);
  return event && stringIn(site.file.textOf(event));
}

export function spelledEventOf(site: CallSite): string {
  const [event] = eventAndListenerOf(site);
  return event && !event.spread ? unquoted(site.file.textOf(event)) : "";
}

/** A receiver and an event, as they are spelled. */
export function resourceOf(site: LibraryCall, withEvent = true): string {
  const { file } = site;
  const emitter = emitterOf(site);
  return `${emitter === undefined ? "" : spell(file.flow, emitter)}\0${withEvent ? spelledEventOf(site) : ""}`;
}
