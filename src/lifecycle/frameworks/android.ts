// Kotlin coroutines that nothing cancels, and the UI objects that they hold.
import type { CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import type { Event } from "../paths/control-flow.js";
import { isIn } from "../paths/regions.js";
import { withCallees } from "../summaries/call-graph.js";
import { callsInto } from "../values/definitions.js";
import { callerOf, type FlowFile, type FunctionValue, type Invocation } from "../values/graph.js";
import { chainFrom } from "../values/sinks.js";
import { capturedUses, lateStarts } from "./closures.js";

interface Held {
  use: Use;
  name: string;
  type: string;
}

const cancelsAny = (file: FlowFile) =>
  file.flow.calls.some(({ callee }) => file.looksLike("cancellers", file.place(callee).name));
const holdersOf = (file: FlowFile, call: CallFact) =>
  file.movesOfResult(call).flatMap(({ kind, to }) => (kind === "assign" ? to : []));

/**
 * Whether nothing cancels a task. A stored job or scope is assumed to be cancelled, unless the file cancels nothing.
 */
export function isNeverCancelled(start: Invocation): boolean {
  const { file, call, symbol } = start;
  const holders = holdersOf(file, call);
  const maker = file.producerOf(file.slotOf(call.callee));
  // `GlobalScope.launch`, or a scope made for this task alone: `CoroutineScope(…).launch`.
  if (symbol?.model.unscoped && ["global", "import"].includes(file.rootKindOf(maker?.callee ?? call.callee)))
    return (
      holders.length === 0 || (!cancelsAny(file) && holders.every((holder) => file.rootKindOf(holder) !== "local"))
    );
  const isOwnScope = symbol?.model.unscoped
    ? callsInto(file, file.place(call.callee).base ?? -1).length > 0
    : isScopeItself(start);
  return holders.length === 0 && isOwnScope && !cancelsAny(file);
}

/** The `launchIn` of `flow.onEach { … }.launchIn(scope)`, if nothing cancels that scope or keeps the job. */
export function collectorOf({ file, incoming }: FunctionValue): CallFact | undefined {
  const collector = incoming
    .flatMap((each) => (each.symbol && each.file === file ? chainFrom(each) : []))
    .find(({ callee }) => file.looksLike("collectors", file.place(callee).name));
  const scope = collector?.arguments[0]?.place;
  if (!collector || scope === undefined || holdersOf(file, collector).length > 0) return undefined;
  const isMade = file.producerOf(scope) !== undefined || (callsInto(file, scope).length > 0 && !cancelsAny(file));
  return (isMade && isUnscoped(file, scope)) || file.looksLike("lastingScopes", file.place(scope).name)
    ? collector
    : undefined;
}

/** Whether a place holds a scope that no framework cancels. */
function isUnscoped(file: FlowFile, scope: PlaceId): boolean {
  const members = file.valuesOf(scope).flatMap((value) => (value.kind === "library" ? [...value.symbol.members] : []));
  return members.some(([, { model }]) => model.unscoped);
}

/** Whether a task starts with an implicit receiver, in a class that implements `CoroutineScope`. */
function isScopeItself(start: Invocation): boolean {
  const { file, call } = start;
  const isInTask = lateStarts(callerOf(start)).some((outer) => outer.symbol?.model.effect === "spawns");
  return call.nameAt === call.start && !isInTask && basesAround(file, call).some((base) => isUnscoped(file, base));
}

function basesAround(file: FlowFile, event: Event): PlaceId[] {
  const owner = file.facts.units.findLast((unit) => unit.role === "type" && isIn(unit, event));
  return file.flow.moves.flatMap((move) => (move.kind === "inherit" && owner && isIn(owner, move) ? move.from : []));
}

/**
 * A UI object that a closure holds, judged by the declared types of its captures and of the members its callees use.
 */
export function screenHeldBy(closure: FunctionValue): Held | undefined {
  const { file, fact } = closure;
  const isScreen = (name: string) => file.looksLike("screenTypes", name);
  const methods = [...withCallees([closure])].filter((fn) => fn !== closure && fn.file === file);
  const members = methods
    .flatMap((fn) => file.usesIn(fn.fact))
    .filter(({ place }) => file.rootKindOf(place) === "self");
  for (const use of [...capturedUses(closure), ...members]) {
    for (let place: PlaceId | undefined = use.place; place !== undefined; place = file.place(place).base) {
      const type = typesOf(file, place).find(isScreen);
      if (type !== undefined) return { use, name: file.spell(place), type };
    }
  }
  // Inside a UI class, a name that the file does not declare is an inherited member, so it captures `this`.
  const type = basesAround(file, fact)
    .map((base) => file.place(base).name)
    .find(isScreen);
  const isInherited = (slot: PlaceId) =>
    file.place(slot).kind === "global" &&
    file.looksLike("members", file.place(slot).name) &&
    file.valuesOf(slot).length === 0;
  const use = file.usesIn(fact).find(({ place }) => isInherited(file.slotOf(place)));
  return use && type !== undefined ? { use, name: "this", type } : undefined;
}

/** The names of a place's declared types or, for `this`, of its class's supertypes. */
function typesOf(file: FlowFile, place: PlaceId): string[] {
  const sources = new Set([place]);
  const names: string[] = [];
  for (const source of sources) {
    for (const { kind, from } of file.movesInto(source)) {
      if (kind === "type" || kind === "inherit") names.push(file.place(from).name);
      else if (kind === "assign" || kind === "pass") sources.add(from);
    }
  }
  return names;
}
