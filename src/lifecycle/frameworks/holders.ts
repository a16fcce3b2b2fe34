// The escape query: which places come to hold a closure. It escapes a loop, a function or an object if one of them does.
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import type { CallSite, FlowFile, FunctionValue } from "../values/graph.js";
import { chainFrom } from "../values/sinks.js";
import { seemsToKeep } from "./closures.js";

export interface Holder {
  place: PlaceId;
  /** The last call on the way there, if there is one. */
  by?: CallFact;
}

/** The given places and all that they flow into, in a function and in the callers that it returns them to. */
export function holdersOf(fn: FunctionValue, first: readonly PlaceId[]): Holder[] {
  const { file } = fn;
  const holders = new Map<PlaceId, Holder & { home: FunctionValue }>(
    first.map((place) => [place, { place, home: fn }]),
  );
  for (const { place, by, home } of holders.values()) {
    const add = (next: PlaceId, call = by, into = home) =>
      holders.has(next) || holders.set(next, { place: next, by: call, home: into });
    if (!["local", "temporary"].includes(file.rootKindOf(place))) continue;
    for (const next of [file.slotOf(place), ...file.movesOutOf(place).map(({ to }) => to)]) add(next);
    for (const call of file.takersOf(place).filter((each) => each.fn === home.id))
      for (const next of holdersAfterCall(file, call, place)) add(next, call);
    const callers = home.fact.results.includes(place) ? home.incoming : [];
    for (const { call } of callers.filter((each) => each.file === file && !each.symbol))
      for (const result of call.results) add(result, by, file.function(call.fn));
  }
  return [...holders.values()];
}

/** The places that hold an argument after a call: a method's receiver, or the object or list that the call makes. */
export function holdersAfterCall(file: FlowFile, call: CallFact, place: PlaceId): PlaceId[] {
  const given = call.arguments.find((each) => each.place === place);
  const { base, name } = file.place(call.callee);
  if (file.hasEffect(call, "stores") || file.looksLike("adopters", name)) return [base ?? []].flat();
  if (file.hasEffect(call, "registers")) return sourcesOf({ file, call });
  if (file.modelsOf(call).some(({ returns }) => returns === "$list")) return call.results;
  return seemsToKeep(file, call, given?.name) ? [base ?? [], ...sourcesOf({ file, call }), call.results].flat() : [];
}

/** The places that hold a registered callback: its source, or wherever the subscription is stored. */
export function sourcesOf({ file, call }: CallSite): PlaceId[] {
  const [, ...chained] = chainFrom({ file, call });
  const result = (chained.at(-1) ?? call).results[0];
  const source = file.place(call.callee).base ?? call.arguments[0]?.place;
  const isKeptBySource = chained.length === 0 && file.movesOutOf(result ?? -1).length === 0;
  return [
    ...(result === undefined ? [] : [result]),
    ...chained.flatMap((link) => link.arguments.flatMap(({ place }) => place ?? [])),
    ...(isKeptBySource && source !== undefined ? [source] : []),
  ];
}
