// Takes apart a call that starts or removes a timer or listener: its emitter, event, callback and phase.
import { selectArguments } from "../../languages/library-model.js";
import type { PlaceId, PlacePath } from "../../syntax/flow-facts.js";
import { withCallees } from "../summaries/call-graph.js";
import { isContinuation } from "../summaries/promises.js";
import { constantOf, millisecondsOf, optionOf, stringOf } from "../values/constants.js";
import { accessPathOf, definingCall, originOf, spellPath } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  isFunction,
  type LibraryCall,
  subjectValuesOf,
} from "../values/graph.js";

/** A shorter timeout usually only ends an animation or yields to the browser. */
const LONG_MS = 500;

/** The calls of a project's own `on` and `off` methods, which are taken to do what a library's do. */
export function ownEmitterCallsIn(file: FlowFile): LibraryCall[] {
  return file.flow.calls.flatMap((call) => {
    const { kind, name } = file.place(call.callee);
    const isOwn = kind === "field" && file.looksLike("emitterMethods", name) && file.isResolved(call);
    const symbol = isOwn ? file.library.method(name) : undefined;
    if (!symbol) return [];
    const { place } = listenerArgumentOf({ file, call }) ?? {};
    const site = { file, call, symbol, guessed: true, subjects: place === undefined ? [] : [file.cell(place)] };
    return symbol.model.repeats && !callbackOf(site) ? [] : site;
  });
}

/** Whether the emitter is the first argument and not the receiver, as in `on(window, "resize", listener)`. */
function takesEmitter({ file, call }: CallSite): boolean {
  const [first, second, third] = call.arguments;
  if (!second || !third || first?.place === undefined || stringOf(file, first) !== undefined) return false;
  return file.place(call.callee).base === undefined || stringOf(file, second) !== undefined;
}

const eventArgumentOf = (site: CallSite) => site.call.arguments[takesEmitter(site) ? 1 : 0];
export const listenerArgumentOf = (site: CallSite) => site.call.arguments[takesEmitter(site) ? 2 : 1];

/** The object that a listener is added to. A call of a plain function has none. */
export function emitterOf(site: CallSite): PlaceId | undefined {
  const member = isAssignedHandler(site) ? assignedPlaceOf(site) : undefined;
  return takesEmitter(site) ? site.call.arguments[0]?.place : site.file.place(member ?? site.call.callee).base;
}

/** The emitter's access path, or else that of the plain function. */
export const emitterPathOf = (site: CallSite): PlacePath =>
  accessPathOf(site.file, emitterOf(site) ?? site.call.callee);
export const emitterKindOf = (site: CallSite) => site.file.place(emitterPathOf(site).slot).kind;
export const isOnGlobal = (site: CallSite) => emitterKindOf(site) === "global";

/** The queries lower `target.onevent = handler` to a call with this name. */
export const isAssignedHandler = (site: CallSite) => calleeName(site) === "assigned handler";

/**
 * An object that listens through its own method, as in `this.on(player, "pause", hide)`, removes the listener itself.
 */
export const isManaged = (site: CallSite) => takesEmitter(site) && site.file.rootKindOf(site.call.callee) === "self";

export const isTimer = ({ symbol }: LibraryCall) => symbol.model.effect === "schedules";
export const callbackOf = (start: LibraryCall): FunctionValue | undefined => subjectValuesOf(start).find(isFunction);
export const eventOf = (site: CallSite): string | undefined => stringOf(site.file, eventArgumentOf(site));

/** An event's name, or the variable that holds it. */
export function eventKeyOf(site: CallSite): string {
  const given = eventArgumentOf(site);
  return eventOf(site) ?? (given && !given.spread ? keyOf(site, given.place) || site.file.code.spell(given) : "");
}

export function listenerKeyOf(site: CallSite): string | undefined {
  const given = listenerArgumentOf(site);
  return given && (keyOf(site, given.place) || site.file.code.spell(given));
}

export const emitterKeyOf = (site: CallSite): string => keyOf(site, emitterOf(site));

const keyOf = ({ file }: CallSite, place: PlaceId | undefined) =>
  place === undefined ? "" : spellPath(file, accessPathOf(file, place));

/** `setInterval`, or `window.addEventListener("resize")`. */
export function describeStart(site: CallSite): string {
  const { file, call } = site;
  if (isAssignedHandler(site)) return file.spell(assignedPlaceOf(site) ?? call.callee);
  const event = eventOf(site);
  return `${file.spell(call.callee) || calleeName(site)}${event === undefined ? "" : `("${event}")`}`;
}

export const assignedPlaceOf = ({ file, call }: CallSite) =>
  file.usesIn(call).find(({ kind }) => kind === "write")?.place;

/** Whether a call receives its own means of cancellation, such as an abort signal. */
export function cancelsItself({ file, call, symbol }: LibraryCall): boolean {
  return selectArguments(symbol.model.cancelledBy, call.arguments).some(({ argument, path: [key] }) => {
    if (
      key === undefined ||
      file.valuesOf(argument.place ?? -1).some((value) => value.kind === "object" && value.fields.has(key))
    )
      return true;
    return file.usesIn(argument).some(({ place }) => file.place(place).name.toLowerCase().includes(key));
  });
}

/** Whether a timer's callback reaches the call that set the timer. */
export function reschedulesItself(start: LibraryCall): boolean {
  const callback = isTimer(start) ? callbackOf(start) : undefined;
  return (
    callback !== undefined &&
    [...withCallees([callback])].some(
      (fn) => fn === callerOf(start) || (isContinuation(callerOf(start)) && encloses(fn, callerOf(start))),
    )
  );
}

/** Whether a library keeps a callback in order to run it any number of times. */
export function runsRepeatedly(start: LibraryCall): boolean {
  const { effect, once, repeats } = start.symbol.model;
  return effect === "registers" ? !once : Boolean(repeats) || reschedulesItself(start);
}

/** Whether a timer's delay is long. One that is no constant may be. */
export function isLong(start: LibraryCall): boolean {
  const { call, symbol } = start;
  return (
    selectArguments(symbol.model.delay, call.arguments).length > 0 && (millisecondsOf(start) ?? LONG_MS) >= LONG_MS
  );
}

/** Whether a callback is released by running: a timeout, or a listener for one event. */
export function isOneShot(start: LibraryCall): boolean {
  const { file, call, symbol } = start;
  const isOnce = call.arguments.slice(2).some((given) => optionOf(file, given, "once") === true);
  return !(symbol.model.repeats || symbol.model.persists || symbol.model.opens) || isOnce || isOnSignal(start);
}

/** Whether a listener waits for an event that comes at most once and usually never, as `abort` does. */
export const isOnSignal = (start: LibraryCall): boolean =>
  Boolean(start.symbol.model.mustCancel) && !isOnGlobal(start) && eventOf(start) !== undefined;

/** Whether a call starts something that goes on until it is released. */
export function isAcquisition(start: LibraryCall): boolean {
  const { mustKeep, repeats, once, opens, persists, forwards, logsErrors, fresh } = start.symbol.model;
  // A helper object with a `setInterval` of its own keeps track of its timers.
  const isOfHelper =
    start.guessed &&
    isTimer(start) &&
    emitterKindOf(start) === "self" &&
    !start.file.looksLike("pageMembers", emitterPathOf(start).fields.at(-1) ?? "window");
  // `await broker.subscribe(topic)` adds no listener.
  if (isOfHelper || (start.call.usage === "awaited" && !callbackOf(start))) return false;
  if (mustKeep || repeats || once || opens) return !mustKeep;
  if (persists)
    return (
      callbackOf(start) !== undefined &&
      (isAssignedHandler(start) || start.file.looksLike("handlers", calleeName(start)))
    );
  // A socket's `setTimeout` method takes no callback, and is not a timer.
  const isCertain = !start.guessed || isOnGlobal(start) || callbackOf(start) !== undefined;
  return isTimer(start) && Boolean(forwards || logsErrors) && !fresh && isCertain;
}

/** Whether a call such as `bind` creates the listener just for this site, so that no other function equals it. */
export function isFresh(site: LibraryCall): boolean {
  const { file } = site;
  const { place } = listenerArgumentOf(site) ?? {};
  const producer = definingCall(file, place);
  if (place === undefined || !producer || file.usesOf(place).length > 1) return false;
  const wraps = ({ target: { file: home, fact }, symbol }: Invocation) =>
    !symbol &&
    fact.results.some((result) =>
      home.movesInto(result).some(({ from }) => home.isFunctionLiteral(originOf(home, from))),
    );
  return file.modelSays(producer, "fresh") || file.invocationsAt(producer).some(wraps);
}

/** The same function counts as two different listeners in the capture and bubbling phases. */
export function phaseOf({ file, call, symbol }: LibraryCall): boolean | "the caller's" | "unknown" {
  if (symbol.model.captureFlag === undefined) return "unknown";
  const flag = selectArguments(symbol.model.captureFlag, call.arguments)[0]?.argument;
  const constant = flag ? constantOf(file, flag) : false;
  if (!flag || constant !== undefined) return Boolean(constant);
  if (flag.place !== undefined && file.place(originOf(file, flag.place)).kind === "parameter") return "the caller's";
  const option = optionOf(file, flag, "capture");
  return option === "absent" ? false : option;
}
