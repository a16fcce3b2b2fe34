import type { Lifetime } from "../../languages/library-model.js";
import { append } from "../../model/collections.js";
import { type CallFact, type PlaceId, spell, type Use } from "../../syntax/flow-facts.js";
import { definingCall } from "./definitions.js";
import type { FlowFile, FunctionValue, Invocation, LibraryValue, Value } from "./graph.js";

/** A use that requires a short-lived value to be still valid. */
export interface ShortLivedUse {
  use: Use;
  /** The use, or the call that produces the used value. */
  event: Use | CallFact;
  /** The prefix of the use's access path that holds the value: `ctx` in `ctx.ui.notify`. */
  holder: PlaceId;
  value: LibraryValue;
  lifetime: Lifetime;
}

type Held = Pick<ShortLivedUse, "value" | "lifetime">;

export type UsesByFunction = ReadonlyMap<FunctionValue, ShortLivedUse[]>;

/** Groups the uses by function, in source order. A value is recognised by its origin, never by its name. */
export function shortLivedUses(files: Iterable<FlowFile>): Map<FunctionValue, ShortLivedUse[]> {
  const found = new Map<FunctionValue, ShortLivedUse[]>();
  for (const file of files) {
    const holding = placesThroughValues(file);
    if (holding.size === 0) continue;
    for (const use of [...file.flow.uses, ...resultsPassedOn(file)].filter(({ place }) => holding.has(place))) {
      const each = use.kind === "type" ? undefined : (throughMember(file, use) ?? asAWhole(file, use));
      if (each) append(found, file.function(use.fn), each);
    }
  }
  for (const uses of found.values()) uses.sort((a, b) => a.use.start - b.use.start);
  return found;
}

/** The places that hold a short-lived value, and their fields. One pass suffices, as a field comes after its base. */
function placesThroughValues(file: FlowFile): Set<PlaceId> {
  const found = new Set<PlaceId>();
  file.flow.places.forEach(({ base }, place) => {
    if ((base !== undefined && found.has(base)) || file.valuesOf(place).some(hasLifetime)) found.add(place);
  });
  return found;
}

export const hasLifetime = (value: Value) => value.kind === "library" && value.symbol.model.lifetime !== undefined;

/** Synthesises a use for a library result that is passed on without a variable: `send(request.Context())`. */
function resultsPassedOn(file: FlowFile): Use[] {
  return file.allModelled.flatMap(({ call, symbol }) => {
    const [place] = call.results;
    if (place === undefined || !symbol.model.returns) return [];
    const use: Use = { kind: "read", place, fn: call.fn, start: call.start, end: call.end };
    return file.callTaking(use) ? [use] : [];
  });
}

function throughMember(file: FlowFile, use: Use): ShortLivedUse | undefined {
  for (let at = file.place(use.place); at.base !== undefined; at = file.place(at.base)) {
    const { name, base: holder } = at;
    const found = valuesIn(file, holder).find(({ lifetime }) => !lifetime.safe?.includes(name));
    if (found) return { use, event: use, holder, ...found };
  }
  return undefined;
}

function asAWhole(file: FlowFile, use: Use): ShortLivedUse | undefined {
  const [found] = use.kind === "write" ? [] : valuesIn(file, use.place);
  const event = file.producerOf(use.place) ?? use;
  return found && isNeeded(file, use, found.lifetime) ? { use, event, holder: use.place, ...found } : undefined;
}

function isNeeded(file: FlowFile, use: Use, { throws, derivedAs }: Lifetime): boolean {
  const taker = file.callTaking(use);
  if (derivedAs && taker && readsOnlyValues(file, taker)) return false;
  // Passing the value to a modelled function is no use in itself: the model says where the value goes next.
  if (!throws) return !(taker && (file.modelled(taker).some(({ guessed }) => !guessed) || ignores(file, taker, use)));
  // A value whose members throw is harmless to hold, or to pass to a callee that can be followed.
  const isCopied = file.movesOutOf(use.place).some(({ kind, fn }) => kind === "inherit" && fn === use.fn);
  return use.kind === "call" || isCopied || (taker !== undefined && isUnknown(file, taker));
}

/** Whether a call reads only a context's values, as logging and `withValues(context.Background(), ctx)` do. */
function readsOnlyValues(file: FlowFile, { callee, arguments: [first] }: CallFact): boolean {
  const maker = definingCall(file, first?.place);
  const copies = maker !== undefined && file.looksLike("detachers", file.place(maker.callee).name);
  return copies || file.looksLike("trivialCalls", spell(file.flow, callee));
}

/** Whether every possible callee leaves the parameter unused. */
function ignores(file: FlowFile, call: CallFact, { place }: Use): boolean {
  const position = call.arguments.findIndex((given) => given.place === place);
  const isUnused = ({ target }: Invocation) => {
    const parameter = target.fact.parameters[position];
    return parameter !== undefined && parameter.name !== "" && target.file.usesOf(parameter.place).length === 0;
  };
  return file.isResolved(call) && file.invocationsAt(call).length > 0 && file.invocationsAt(call).every(isUnused);
}

function isUnknown(file: FlowFile, call: CallFact): boolean {
  const isBuiltIn = file.place(file.slotOf(call.callee)).kind === "global";
  return !isBuiltIn && file.cell(call.callee).values.length === 0 && file.modelled(call).length === 0;
}

function valuesIn(file: FlowFile, holder: PlaceId): readonly Held[] {
  return file.valuesOf(holder).flatMap((value) => {
    const lifetime = value.kind === "library" ? value.symbol.model.lifetime : undefined;
    if (value.kind !== "library" || !lifetime) return [];
    return !lifetime.ambient && isTheTypeItself(file, holder, value) ? [] : [{ value, lifetime }];
  });
}

function isTheTypeItself(file: FlowFile, holder: PlaceId, value: LibraryValue): boolean {
  const { kind } = file.place(file.slotOf(holder));
  return (kind === "import" || kind === "global") && (file.cell(holder).own?.includes(value) ?? false);
}
