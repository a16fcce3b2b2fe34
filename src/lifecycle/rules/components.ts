// Components and their hooks: when they run, and what goes away with them.
import { selectArguments } from "../../languages/library-model.js";
import { remember } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import { type CallFact, type PlaceId, pathOf, TOP_LEVEL, type Use } from "../../syntax/flow-facts.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import { type CallSite, type FunctionValue, isFunction, type LibraryCall } from "../values/graph.js";
import { emitterSlotOf, isOnGlobal } from "./listeners.js";

const DEEPEST_ALIAS = 4;
/** It is asked once for each listener in a function, and looks at all of that function's calls. */
const renders = new WeakMap<FunctionValue, boolean>();

/** Whether a function is a hook that sets something up or takes it down: by its library, or by its name as a method. */
export function isHook({ file, id, incoming }: FunctionValue, phase: "mounts" | "unmounts"): boolean {
  const unit = file.unitOf(id);
  const isMember = unit?.role === "method" || unit?.kind === "object_property_callback";
  const byName = unit && isMember ? file.library.method(unit.name) : undefined;
  return (byName?.model[phase] ?? false) || incoming.some(({ symbol }) => symbol?.model[phase]);
}

/** The body of a component, which runs for each instance or each render and has no cleanup of its own. */
export function isRender(fn: FunctionValue): boolean {
  const { file, id } = fn;
  if (id === TOP_LEVEL) return file.language.lifecycle.topLevelMounts ?? false;
  return remember(renders, fn, () =>
    file.within(id, "calls").some((call) => file.modelsOf(call).some(({ stateful }) => stateful)),
  );
}

/** The functions that a hook returns. */
export function cleanupsOf({ file, fact }: FunctionValue): FunctionValue[] {
  return fact.async ? [] : fact.results.flatMap((result) => file.valuesOf(result).filter(isFunction));
}

/** Whether a hook runs anew when a value changes, or in every render. */
export function runsAgain({ file, incoming }: FunctionValue): boolean {
  return incoming.some(({ call, symbol }) => {
    const [list] = selectArguments(symbol?.model.dependencies, call.arguments);
    return list ? file.usesIn(list.argument).length > 0 : symbol?.model.dependencies !== undefined;
  });
}

/** Whether a listener sits on something that is still there when the hook that added it has ended. */
export function outlastsHook(start: CallSite, hooks: readonly FunctionValue[]): boolean {
  const { file, call } = start;
  const slot = sourceOf(file, emitterSlotOf(start), DEEPEST_ALIAS);
  const { kind, owner } = file.place(slot);
  const maker = file.producerOf(slot);
  if (maker && isOnGlobal({ file, call: maker }) && !file.modelsOf(maker).some(({ findsElement }) => findsElement))
    return !file.textOf(maker).startsWith("new ") && hooks.includes(callerOf(start));
  const isMadeHere = (use: Use) => use.kind === "write" && use.place === slot && use.fn === call.fn;
  if (kind === "module" && file.usesOf(slot).some(isMadeHere)) return false;
  // What lies deep inside another module's object may be replaced at any time.
  if (kind === "import" || kind === "module") return pathOf(file.flow, call.callee).fields.length <= 2;
  if (kind === "global") return true;
  if (kind === "parameter") return hooks.some(({ fact }) => fact.parent === owner);
  const hook = callerOf(start);
  if (!hooks.includes(hook)) return false;
  if (kind !== "local") return isLent(file, call.callee);
  // A cleanup may well close whatever the listener sits on.
  if (hook.fact.results.length > 0) return owner !== hook.id && call.usage === "discarded" && isForgotten(hook, slot);
  const finder = finderOf(file, slot, DEEPEST_ALIAS);
  if (!finder) return !isMadeIn(hook, start);
  return runsAgain(hook) && !(owner === hook.id && file.modelsOf(finder).some(({ fresh }) => fresh));
}

/** What a context gave the component, and the hook names just once, with a cleanup that runs none of the component's code. */
function isForgotten(hook: FunctionValue, slot: PlaceId): boolean {
  const { file, fact } = hook;
  const isLent = file.movesInto(slot).some(({ from }) => {
    const maker = file.producerOf(from);
    return maker !== undefined && file.follows("contextCalls", file.place(maker.callee).name);
  });
  const isNamedOnce = file.usesOf(slot).filter((use) => covers(fact, use)).length === 1;
  return isLent && isNamedOnce && cleanupsOf(hook).every(({ outgoing }) => outgoing.length === 0);
}

/** A local that is only another name for a global or a parameter, or for a part of one, stands for that. */
function sourceOf(file: FlowFile, slot: PlaceId, depth: number): PlaceId {
  const [move, other] = file.movesInto(slot).filter(({ kind }) => kind !== "type");
  if (!move || other || depth === 0 || file.place(slot).kind !== "local") return slot;
  const source = sourceOf(file, file.slotOf(move.from), depth - 1);
  const isRef = pathOf(file.flow, move.from).fields.includes("current");
  return !isRef && ["global", "import", "parameter"].includes(file.place(source).kind) ? source : slot;
}

/** A member that the component is given by its parent or its framework. */
function isLent(file: FlowFile, callee: PlaceId): boolean {
  const [member = ""] = pathOf(file.flow, callee).fields.slice(0, -1);
  return file.follows("lentMembers", member);
}

/** The call that gave an element of the component's own view. */
function finderOf(file: FlowFile, place: PlaceId, depth: number): CallFact | undefined {
  const slot = file.slotOf(place);
  const producer = file.producerOf(slot);
  if (producer) return file.modelsOf(producer).some(({ findsElement }) => findsElement) ? producer : undefined;
  return depth === 0 ? undefined : file.movesInto(slot).flatMap(({ from }) => finderOf(file, from, depth - 1) ?? [])[0];
}

/** An object that the hook constructs may have nothing but the hook to keep it alive. */
function isMadeIn({ file, id }: FunctionValue, start: CallSite): boolean {
  const { owner, initial } = file.place(emitterSlotOf(start));
  return owner === id && (!initial || file.textOf(initial).startsWith("new "));
}

/** A cancellation that looks like a hook's cleanup, and is none: it runs at once, or nothing ever calls it. */
export function isNoCleanup(cancellation: LibraryCall): boolean {
  const { file, call } = cancellation;
  const fn = callerOf(cancellation);
  // One in a hook without dependencies runs as things start, and never again.
  if (isHook(fn, "mounts")) return call.usage === "returned" || !runsAgain(fn);
  const creator = file.function(fn.fact.parent);
  if (!isHook(creator, "mounts")) return false;
  const { value } = fn.fact;
  const moves = file.movesOutOf(value);
  const isGiven = file.within(creator.id, "calls").some((each) => each.arguments.some(({ place }) => place === value));
  // What an async hook returns is a promise.
  return !isGiven && fn.incoming.length === 0 && moves.every(({ kind }) => kind === "return" && creator.fact.async);
}
