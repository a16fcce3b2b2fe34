// The parts of a component: its body, its hooks, and the cleanups that they return.
import { type SymbolModel, selectArguments } from "../../languages/library-model.js";
import { remember } from "../../model/collections.js";
import { type CallFact, EXPORTS, type PlaceId, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { withCallees } from "../summaries/call-graph.js";
import { originOf, resolved } from "../values/definitions.js";
import {
  callerOf,
  creatorOf,
  encloses,
  type FunctionValue,
  type Invocation,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { type Sink, sinksOf, usageOf } from "../values/sinks.js";

/** The library calls that run a function, directly or through an enclosing wrapper that returns its result. */
export function entriesOf(fn: FunctionValue): Invocation[] {
  const isWrapper = (each: Invocation) =>
    callerOf(each) !== fn && encloses(callerOf(each), fn) && usageOf(each) === "returned";
  return fn.incoming.flatMap((each) => (each.symbol ? each : isWrapper(each) ? entriesOf(callerOf(each)) : []));
}

export const isEnteredBy = (fn: FunctionValue, key: keyof SymbolModel): boolean =>
  entriesOf(fn).some(({ symbol }) => symbol?.model[key] !== undefined);

/** Whether a function is a mount or unmount hook, judged by the library that runs it or by its method name. */
export function isHook(fn: FunctionValue, phase: "mounts" | "unmounts"): boolean {
  const name = methodNameOf(fn);
  return (name !== undefined && fn.file.library.method(name)?.model[phase]) || isEnteredBy(fn, phase);
}

/** The name of a method, a property's function, or a function that a factory returns as in `return { start, stop }`. */
export function methodNameOf({ file, id, fact }: FunctionValue): string | undefined {
  const unit = file.unitOf(id);
  const isOfObject = (to: PlaceId) => file.place(to).kind === "field" && file.slotOf(to) !== EXPORTS;
  const isMember = (sink: Sink) =>
    sink.kind === "return" ? sink.isNested : sink.kind === "store" && isOfObject(sink.event.to);
  const isMethod =
    unit?.role === "method" || unit?.kind === "object_property_callback" || sinksOf(file, fact.value).some(isMember);
  return isMethod ? unit?.name.replace(/.*\./, "") : undefined;
}

const renders = new WeakMap<FunctionValue, boolean>();

/** Whether a function is a component's body, which runs for each instance or render and has no cleanup of its own. */
export function isRender(fn: FunctionValue): boolean {
  const { file, id } = fn;
  if (id === TOP_LEVEL) return file.language.lifecycle.topLevelMounts ?? false;
  const makesState = (call: CallFact) =>
    file.modelSays(call, "stateful") ||
    (file.modelSays(call, "findsElement") && file.looksLike("components", file.unitOf(id)?.name));
  return remember(renders, fn, () => file.within(id, "calls").some(makesState));
}

export const returnsSomething = ({ fact }: FunctionValue): boolean => fact.results.length > 0;

/** The functions that a hook returns. An async hook returns a promise, so it has none. */
export function cleanupsOf({ file, fact }: FunctionValue): FunctionValue[] {
  return fact.async ? [] : fact.results.flatMap((result) => file.valuesOf(result).filter(isFunction));
}

/** Whether a hook runs again when a dependency changes, or on every render. */
export function runsAgain(hook: FunctionValue): boolean {
  return entriesOf(hook).some(({ file, call, symbol }) => {
    const [list] = selectArguments(symbol?.model.dependencies, call.arguments);
    return list ? file.usesIn(resolved(file, list.argument)).length > 0 : symbol?.model.dependencies !== undefined;
  });
}

/** Whether a cancellation only looks like a hook's cleanup: it runs at once or never, or has an outdated handle. */
export function isFalseCleanup(cancellation: LibraryCall, start: LibraryCall): boolean {
  const [{ file, call }, fn] = [cancellation, callerOf(cancellation)];
  // A hook with an empty dependency list runs only on mount, so a cancellation in its body cleans up nothing.
  if (isHook(fn, "mounts")) return usageOf(cancellation) === "returned" || !runsAgain(fn);
  const creator = creatorOf(fn);
  if (!creator || !isHook(creator, "mounts") || fn.incoming.length > 0) return false;
  // `const timer = ref.current` is read when the effect runs, before a handler sets it.
  const handle = originOf(file, call.arguments[0]?.place ?? call.callee);
  const isCopy = file.place(handle).name === "current" && !file.usesIn(fn.fact).some(({ place }) => place === handle);
  if (isCopy && !withCallees([creator]).has(callerOf(start))) return true;
  return sinksOf(file, fn.fact.value).every(({ kind }) => kind === "return" && creator.fact.async);
}
