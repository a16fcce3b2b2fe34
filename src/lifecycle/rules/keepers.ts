// Which variables and properties come to hold a closure, by what the code around it does with it.
import { covers } from "../../model/lines.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { chainFrom } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { CallSite, FunctionValue, Invocation } from "../values/graph.js";
import { seemsToKeep } from "./escape.js";

export function keepersOf(closure: FunctionValue): PlaceId[] {
  const { file, fact, id } = closure;
  const sources = closure.incoming.filter(
    (start) => start.symbol && start.file === file && start.call.fn === fact.parent && lasts(start),
  );
  const loopsForGood = file.within(id, "loops").some((loop) => file.follows("endlessLoops", file.textOf(loop)));
  const tasks = loopsForGood ? closure.incoming.filter(({ symbol }) => symbol?.model.effect === "spawns") : [];
  return holdersOf(file.function(fact.parent), [fact.value, ...[...sources, ...tasks].flatMap(sourcesOf)]);
}

/** Some places of a function, and all that they are put into: there, and by the callers that it returns them to. */
export function holdersOf(fn: FunctionValue, first: readonly PlaceId[]): PlaceId[] {
  const { file } = fn;
  const holders = new Map(first.map((place) => [place, fn]));
  for (const [place, home] of holders) {
    const slot = file.slotOf(place);
    const isOwn = ["local", "temporary"].includes(file.place(slot).kind);
    if (!isOwn) continue;
    const moved = file.movesOutOf(place).map(({ to }) => to);
    const taken = file.within(home.id, "calls").flatMap((call) => takersAt(file, call, place));
    for (const next of [slot, ...moved, ...taken]) if (!holders.has(next)) holders.set(next, home);
    if (!home.fact.results.includes(place)) continue;
    for (const { call } of home.incoming.filter((each) => each.file === file && !each.symbol)) {
      for (const result of call.results) if (!holders.has(result)) holders.set(result, file.function(call.fn));
    }
  }
  return [...holders.keys()];
}

/** A method's receiver keeps what it is given, and so does the object that an initialiser makes. */
export function takersAt(file: FlowFile, call: CallFact, place: PlaceId): PlaceId[] {
  const given = call.arguments.find((each) => each.place === place);
  if (!given) return [];
  const { base, name } = file.place(call.callee);
  const effects = file.modelsOf(call).map(({ effect }) => effect);
  if (effects.includes("stores") || file.follows("adoptingCalls", name)) return [base ?? []].flat();
  if (effects.includes("registers")) return sourcesOf({ file, call });
  return seemsToKeep(file, call, given.name) ? [base ?? [], ...sourcesOf({ file, call }), call.results].flat() : [];
}

const registers = (file: FlowFile, call: CallFact) => file.modelsOf(call).some(({ effect }) => effect === "registers");

/** An operator of a stream that is declared as one, and not an array's method of the same name. */
function makesStream({ file, call }: Invocation): boolean {
  const declaration = file.facts.units.findLast((unit) => unit.category === "symbol" && covers(unit, call));
  const last = chainFrom(file, call).at(-1) ?? call;
  return last.usage !== "discarded" && file.follows("streamTypes", declaration?.signature);
}

/** A task or a single timer lets go of its callback once that has run. */
function lasts(start: Invocation): boolean {
  const { file, call, symbol } = start;
  const isOperator = chainFrom(file, call)
    .slice(1)
    .some((link) => registers(file, link) || seemsToKeep(file, link));
  return (
    symbol?.model.effect === "registers" ||
    symbol?.model.repeats === true ||
    isRepeatingTimer(start) ||
    isOperator ||
    makesStream(start)
  );
}

/** One whose callback takes the timer mostly does so to end it. */
export function isRepeatingTimer({ file, call, symbol, target }: Invocation): boolean {
  const takesTimer = target.fact.parameters.some(({ place }) => file.callsOn(place).length > 0);
  return (
    symbol?.model.effect === "schedules" && !takesTimer && call.arguments.some((given) => file.textOf(given) === "true")
  );
}

/** What a callback is registered on, and where the subscription is put. */
function sourcesOf({ file, call }: CallSite): PlaceId[] {
  const [, ...chained] = chainFrom(file, call);
  const result = (chained.at(-1) ?? call).results[0];
  const source = file.place(call.callee).base ?? call.arguments[0]?.place;
  const isKeptBySource = chained.length === 0 && file.movesOutOf(result ?? -1).length === 0;
  return [
    ...(result === undefined ? [] : [result]),
    ...chained.flatMap((link) => link.arguments.flatMap(({ place }) => place ?? [])),
    ...(isKeptBySource && source !== undefined ? [source] : []),
  ];
}
