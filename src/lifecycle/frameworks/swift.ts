// Swift reference counting: which variables and properties come to hold a closure, and what releases it.
import type { CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { comesAfter } from "../paths/search.js";
import { constantOf } from "../values/constants.js";
import {
  calleeName,
  creatorOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  type Value,
} from "../values/graph.js";
import { chainFrom } from "../values/sinks.js";
import { lateStarts, seemsToKeep } from "./closures.js";
import { holdersAfterCall, holdersOf, sourcesOf } from "./holders.js";

export function keepersOf(closure: FunctionValue): PlaceId[] {
  const { file, fact, id } = closure;
  const sources = closure.incoming.filter(
    (start) => start.symbol && start.file === file && start.call.fn === fact.parent && lasts(start),
  );
  const loopsForever = file.loopsOf(id).some(({ isEndless }) => isEndless);
  const tasks = loopsForever ? closure.incoming.filter(({ symbol }) => symbol?.model.effect === "spawns") : [];
  return holdersOf(file.function(fact.parent), [fact.value, ...[...sources, ...tasks].flatMap(sourcesOf)]).map(
    ({ place }) => place,
  );
}

/** Whether a call is an operator on a declared stream, and not the array method of the same name. */
function makesStream({ file, call }: Invocation): boolean {
  const declaration = file.facts.units.findLast((unit) => unit.category === "symbol" && isIn(unit, call));
  const last = chainFrom({ file, call }).at(-1) ?? call;
  return last.usage !== "discarded" && file.looksLike("streamTypes", declaration?.signature);
}

/** Whether a library keeps its callback indefinitely. A task or a one-shot timer releases it after running it. */
function lasts(start: Invocation): boolean {
  const { file, call, symbol } = start;
  const isOperator = chainFrom({ file, call })
    .slice(1)
    .some((link) => file.hasEffect(link, "registers") || seemsToKeep(file, link));
  return (
    symbol?.model.effect === "registers" ||
    symbol?.model.repeats === true ||
    isRepeatingTimer(start) ||
    isOperator ||
    makesStream(start)
  );
}

/** A callback that calls a method of its timer usually invalidates it, so that timer does not count. */
function isRepeatingTimer({ file, call, symbol, target }: Invocation): boolean {
  const takesTimer = target.fact.parameters.some(({ place }) => file.callsOn(place).length > 0);
  return (
    symbol?.model.effect === "schedules" &&
    !takesTimer &&
    call.arguments.some((given) => constantOf(file, given) === true)
  );
}

/** The places that come to hold a used value, by assignment or through a call that keeps it. */
export function keepersAt(file: FlowFile, use: Use): PlaceId[] {
  const assigned = file
    .movesOutOf(use.place)
    .filter(({ kind, at, end }) => kind === "assign" && isIn({ start: at, end }, use));
  const taker = file.callTaking(use);
  return holdersOf(file.function(use.fn), [
    ...assigned.map(({ to }) => to),
    ...(taker ? holdersAfterCall(file, taker, use.place) : []),
  ]).map(({ place }) => place);
}

/** Whether a place is a member of `self`. A member that another file declares looks like a global here. */
export function isMemberOf(file: FlowFile, self: PlaceId, place: PlaceId): boolean {
  const slot = file.slotOf(place);
  return slot === self
    ? place !== self
    : file.place(slot).kind === "global" && file.looksLike("members", file.place(slot).name);
}

/**
 * Whether a function is in a class. A value type is copied into a closure, and makes no cycle; one declared in another
 * file is recognised by a signature such as `mutating`.
 */
export function isInClass({ file, id }: FunctionValue): boolean {
  const { units } = file.facts;
  for (let unit = file.unitOf(id); unit; unit = unit.parent === undefined ? undefined : units[unit.parent]) {
    if (file.looksLike("valueSignatures", unit.signature)) return false;
    const owner = unit.role === "type" ? unit.name : unit.owner;
    if (owner === undefined) continue;
    const declared = units.find(({ name, role, kind }) => name === owner && role === "type" && kind !== "extension");
    return !declared || !["struct", "enum"].includes(declared.kind);
  }
  return file.facts.errors.length > 0;
}

/** The methods that are referenced without a call, which creates a closure over `self`. */
export function methodReferences(file: FlowFile): Use[] {
  // A delegate method such as `tableView(_ tableView:…)` shares its name with a property, which is what is meant.
  const isMethod = (value: Value) => {
    const unit = value.kind === "function" ? value.file.unitOf(value.id) : undefined;
    return unit?.kind === "method" && !unit.signature?.includes(`${unit.name}(_ ${unit.name}:`);
  };
  const properties = new Set(file.facts.units.flatMap(({ name, kind }) => (kind === "property" ? name : [])));
  return file.flow.uses.filter(({ kind, place }) => {
    const { base, name } = file.place(place);
    const isOwn = kind === "read" && base !== undefined && file.place(base).kind === "self";
    return isOwn && !properties.has(name) && file.valuesOf(place).some(isMethod);
  });
}

/** Describes a holder that is not a property: a subview, or a notification centre or timer whose token is dropped. */
export function outsideKeeperOf(closure: FunctionValue, keepers: readonly PlaceId[]): string | undefined {
  const { file, fact } = closure;
  const isKept = (call: CallFact) => file.movesOfResult(call).some(({ to }) => file.place(to).name !== "_");
  const centre = lateStarts(closure).find(
    (start) =>
      start.file === file && !isKept(start.call) && (start.symbol?.model.mustCancel || isRepeatingTimer(start)),
  );
  if (centre) return calleeName(centre);
  const sites = file.within(fact.parent, "calls").map((call) => ({ file, call }));
  const adopter = sites.find(
    (site) =>
      file.looksLike("adopters", calleeName(site)) &&
      site.call.arguments.some(({ place = -1 }) => keepers.includes(place)),
  );
  if (adopter) return `what is given to ${calleeName(adopter)}`;
  const maker = sites.find(
    (site) =>
      file.looksLike("ownParts", calleeName(site)) &&
      file.movesOfResult(site.call).some(({ to }) => keepers.includes(to)),
  );
  return maker && `what ${calleeName(maker)} gives`;
}

/** Whether code that can run clears or cancels the field. `deinit` does not count: it never runs in a cycle. */
export function isReleased(file: FlowFile, field: PlaceId, capture: Use): boolean {
  const isField = (place: PlaceId | undefined) => place !== undefined && file.spell(place) === file.spell(field);
  // Releasing the previous closure just before creating the next leaves the cycle in place.
  const comesFirst = (event: Use | CallFact) => {
    let [fn, point]: [FunctionValue | undefined, Use | FunctionValue["fact"]] = [file.function(capture.fn), capture];
    while (fn && fn.id !== event.fn) [fn, point] = [creatorOf(fn), fn.fact];
    return fn !== undefined && comesAfter(fn, event, point);
  };
  const canRun = (event: Use | CallFact) => file.unitOf(event.fn)?.kind !== "destructor" && !comesFirst(event);
  const empties = (use: Use) =>
    use.kind === "write" && isField(use.place) && !file.movesInto(use.place).some((move) => isIn(use, move));
  const cancels = (call: CallFact) =>
    file.hasEffect(call, "cancels") &&
    [file.place(call.callee).base, ...call.arguments.map(({ place }) => place)].some(isField);
  return [...file.flow.uses.filter(empties), ...file.flow.calls.filter(cancels)].some(canRun);
}
