// What an unknown function makes of a short-lived value: `withLogger(ctx)` adds to it, `detach(ctx)` ends the tie.
import { holds } from "../../model/lines.js";
import { wordsOf } from "../../model/text.js";
import { type CallFact, type PlaceId, spell } from "../../syntax/flow-facts.js";
import type { FlowFile } from "./flow-file.js";
import { type CallSite, type Graph, LINK, type Value } from "./graph.js";

/** Lets the result of an unknown call hold the values that it derives from its first argument. */
export function deriveThrough({ file, call }: CallSite, graph: Graph): void {
  const [given, result] = [call.arguments[0]?.place, call.results[0]];
  if (given === undefined || result === undefined || !file.library.derives) return;
  // What an unread file's function gives is known once that file is read.
  if (file.cell(call.callee).values.length > 0) return;
  let isLinked = false;
  graph.watch(file.cell(given), (value) => {
    if (isLinked || !derives(file, call, value)) return;
    isLinked = true;
    graph.connect(file.cell(given), file.cell(result), LINK);
  });
}

function derives(file: FlowFile, call: CallFact, value: Value): boolean {
  const { derivedAs, detachedBy } = (value.kind === "library" && value.symbol.model.lifetime) || {};
  if (!derivedAs || (detachedBy && new RegExp(detachedBy).test(wordsOf(spell(file.flow, call.callee)).join(" "))))
    return false;
  return file.movesOfResult(call).some(({ to }) => new RegExp(derivedAs).test(file.place(to).name));
}

/** The graph ignores order, but a variable that was surely given something else before an offset has lost the value. */
export function wasReplaced(file: FlowFile, holder: PlaceId, value: Value, offset: number): boolean {
  const { kind, owner, at: declaredAt } = file.place(holder);
  const earlier = file.movesInto(holder).filter(({ fn, at }) => fn === owner && at < offset);
  const last = earlier.toSorted((a, b) => a.at - b.at).findLast((move) => move.kind === "assign");
  if (!last || (kind !== "local" && kind !== "parameter") || file.cell(last.from).holds(value)) return false;
  const producer = file.producerOf(last.from);
  const isUnknown = producer && !file.isResolved(producer) && file.modelled(producer).length === 0;
  if (isUnknown && producer.arguments[0]?.place === holder && derives(file, producer, value)) return false;
  const isConditional = file.within(owner, "guards").some((guard) => holds(guard, last.at) && !holds(guard, offset));
  return !isConditional && last.at !== declaredAt;
}
