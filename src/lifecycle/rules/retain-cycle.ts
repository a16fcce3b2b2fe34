import { selectArguments } from "../../languages/library-model.js";
import { covers, type Span } from "../../model/lines.js";
import { type CallFact, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { holdOf } from "../../syntax/outline/captures.js";
import { calleeName } from "../retention/chain.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, Value } from "../values/graph.js";
import { capturedUses, closuresOf, kindOfSlot, lateStarts } from "./escape.js";
import { holdersOf, isRepeatingTimer, keepersOf, takersAt } from "./keepers.js";
import { filesAskingFor, type Hazard, type Rule } from "./rule.js";

/** Under reference counting, an object keeps a closure that keeps the object. */
export const retainCycle: Rule = function* (analysis) {
  for (const file of filesAskingFor(analysis, "retain-cycle")) {
    for (const closure of closuresOf(file)) yield* [...throughClosure(closure), ...throughLocal(closure)];
    yield* throughMethods(file);
    yield* throughArguments(file);
  }
};

function* throughClosure(closure: FunctionValue): Generator<Hazard> {
  const { file } = closure;
  const copied = file.usesIn(closure.fact).filter((use) => holdOf(closure.fact, use) === "copy");
  const isCopy = ({ place }: Use) => copied.some((each) => isAtOrBelow(file, place, each.place));
  const use = capturedUses(closure).find((each) => kindOfSlot(file, each.place) === "self" && !isCopy(each));
  if (!use || holdOf(closure.fact, use) !== undefined || !isInClass(closure)) return;
  const self = file.slotOf(use.place);
  const keepers = keepersOf(closure);
  const field = keepers.find((place) => isMemberOf(file, self, place));
  const keeper = field === undefined ? outsideKeeperOf(closure, keepers) : spell(file.flow, field);
  if (keeper !== undefined) yield { ...hazardOf(file, use, keeper, field), subject: closure };
}

/** As in `picker.onDone = { picker.close() }`. */
function* throughLocal(closure: FunctionValue): Generator<Hazard> {
  const { file, fact } = closure;
  for (const { to: field } of file.movesOutOf(fact.value)) {
    const local = file.slotOf(field);
    if (field === local || file.place(local).kind !== "local" || file.follows("clearedMembers", file.place(field).name))
      continue;
    const { name } = file.place(local);
    // A capture list comes first, and may declare the name anew.
    const use = file.usesIn(fact).find(({ place }) => file.place(file.slotOf(place)).name === name);
    if (use && file.slotOf(use.place) === local && holdOf(fact, use) === undefined)
      yield { ...hazardOf(file, use, spell(file.flow, field), field), subject: closure };
  }
}

function isAtOrBelow(file: FlowFile, place: PlaceId, top: PlaceId): boolean {
  const { base } = file.place(place);
  return place === top || (base !== undefined && isAtOrBelow(file, base, top));
}

/** A method that is named without a call is a closure over its object. */
function* throughMethods(file: FlowFile): Generator<Hazard> {
  // A delegate's methods share their name with the view they serve, which is their first parameter and mostly a property.
  const isMethod = (value: Value) => {
    const unit = value.kind === "function" ? value.file.unitOf(value.id) : undefined;
    return unit?.kind === "method" && !unit.signature?.includes(`${unit.name}(_ ${unit.name}:`);
  };
  const properties = new Set(file.facts.units.flatMap(({ name, kind }) => (kind === "property" ? name : [])));
  for (const use of file.flow.uses) {
    const { base: self } = file.place(use.place);
    if (use.kind !== "read" || self === undefined || file.place(self).kind !== "self") continue;
    if (
      !file.valuesOf(use.place).some(isMethod) ||
      properties.has(file.place(use.place).name) ||
      !isInClass(file.function(use.fn))
    )
      continue;
    const field = keepersAt(file, use).find((place) => isMemberOf(file, self, place));
    if (field !== undefined) yield hazardOf(file, use, spell(file.flow, field), field);
  }
}

/** What it is assigned to at this use, and what holds the calls that keep it. */
function keepersAt(file: FlowFile, { place, start, fn }: Use): PlaceId[] {
  const assigned = file
    .movesOutOf(place)
    .filter(({ kind, at }) => kind === "assign" && file.lineAt(at) === file.lineAt(start));
  const takers = file
    .within(fn, "calls")
    .filter((call) => call.arguments.some((given) => given.start === start))
    .flatMap((call) => takersAt(file, call, place));
  return holdersOf(file.function(fn), [...assigned.map(({ to }) => to), ...takers]);
}

/** A library keeps the object itself for as long as its subscription lasts. */
function* throughArguments(file: FlowFile): Generator<Hazard> {
  for (const { call, symbol } of file.allModelled) {
    const [{ argument } = {}] = selectArguments(symbol.model.retains, call.arguments);
    const use = argument && file.usesIn(argument).find(({ place }) => file.place(place).kind === "self");
    if (!use || !isInClass(file.function(use.fn))) continue;
    const field = keepersAt(file, use).find((place) => isMemberOf(file, use.place, place));
    if (field !== undefined) yield hazardOf(file, use, spell(file.flow, field), field);
  }
}

function hazardOf(file: FlowFile, use: Use, keeper: string, field: PlaceId | undefined): Hazard {
  const isBroken = field !== undefined && isReleased(file, field, use);
  const { name } = file.place(file.slotOf(use.place));
  const outcome = isBroken ? "neither is freed until that is released" : "neither is ever freed";
  return {
    rule: "retain-cycle",
    severity: isBroken ? "info" : "warning",
    file,
    at: use.start,
    problem: `holds ${name} strongly and is kept by ${keeper}, so ${outcome}`,
    advice: `Capture ${name} weakly.`,
  };
}

/** A member that another file declares looks like a global here. A type's name, by its capital, does not. */
function isMemberOf(file: FlowFile, self: PlaceId, place: PlaceId): boolean {
  const slot = file.slotOf(place);
  return slot === self
    ? place !== self
    : kindOfSlot(file, place) === "global" && /^\p{Ll}/u.test(file.place(slot).name);
}

/** A value type is copied into the closure, and makes no cycle. One from another file must say so where it changes. */
function isInClass({ file, id }: FunctionValue): boolean {
  const { units } = file.facts;
  for (let unit = file.unitOf(id); unit; unit = unit.parent === undefined ? undefined : units[unit.parent]) {
    if (file.follows("valueSignatures", unit.signature)) return false;
    const owner = unit.role === "type" ? unit.name : unit.owner;
    if (owner === undefined) continue;
    const declared = units.find(({ name, role, kind }) => name === owner && role === "type" && kind !== "extension");
    return !declared || !["struct", "enum"].includes(declared.kind);
  }
  return file.facts.errors.length > 0;
}

/** What keeps the closure though no property does: a subview, or a centre or timer whose token is dropped. */
function outsideKeeperOf(closure: FunctionValue, keepers: readonly PlaceId[]): string | undefined {
  const { file, fact } = closure;
  const centre = lateStarts(closure).find(
    (start) =>
      start.file === file && !isKept(file, start.call) && (start.symbol?.model.mustCancel || isRepeatingTimer(start)),
  );
  if (centre) return calleeName(centre);
  const calls = file.within(fact.parent, "calls");
  const isCalled = (convention: "adoptingCalls" | "ownPartCalls", call: CallFact) =>
    file.follows(convention, calleeName({ file, call }));
  const adopter = calls.find(
    (call) => isCalled("adoptingCalls", call) && call.arguments.some(({ place = -1 }) => keepers.includes(place)),
  );
  if (adopter) return `what is given to ${calleeName({ file, call: adopter })}`;
  const maker = calls.find(
    (call) => isCalled("ownPartCalls", call) && file.movesOfResult(call).some(({ to }) => keepers.includes(to)),
  );
  return maker && `what ${calleeName({ file, call: maker })} gives`;
}

function isKept(file: FlowFile, { results }: CallFact): boolean {
  return results.some((result) => file.movesOutOf(result).some(({ to }) => file.place(to).name !== "_"));
}

/** Whether the code clears or cancels the field somewhere that can run. A destructor never does, in a cycle. */
function isReleased(file: FlowFile, field: PlaceId, capture: Use): boolean {
  const isField = (place: PlaceId | undefined) =>
    place !== undefined && spell(file.flow, place) === spell(file.flow, field);
  // Letting go of the last closure just before making the next leaves the cycle in place.
  const isBefore = ({ fn, end }: Span & { fn: number }) =>
    end <= capture.start && covers(file.function(fn).fact, capture);
  const canRun = (code: Span & { fn: number }) => file.unitOf(code.fn)?.kind !== "destructor" && !isBefore(code);
  const isEmptied = ({ place, start }: { place: PlaceId; start: number }) =>
    !file.movesInto(place).some(({ at }) => at === start);
  return (
    file.flow.uses.some((use) => use.kind === "write" && isField(use.place) && canRun(use) && isEmptied(use)) ||
    file.allModelled.some(
      ({ call, symbol }) =>
        symbol.model.effect === "cancels" &&
        canRun(call) &&
        [file.place(call.callee).base, ...call.arguments.map(({ place }) => place)].some(isField),
    )
  );
}
