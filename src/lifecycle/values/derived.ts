// Passes a lifetime through an unknown function: `withLogger(ctx)` keeps that of `ctx`, and `detach(ctx)` does not.
import { wordsOf } from "../../model/text.js";
import { type CallFact, spell } from "../../syntax/flow-facts.js";
import { type CallSite, type FlowFile, type Graph, LINK, type Value } from "./graph.js";

/** Links an unknown call's first argument to its result, if the result derives from that argument. */
export function deriveThrough({ file, call }: CallSite, graph: Graph): void {
  const [given, result] = [call.arguments[0]?.place, call.results[0]];
  if (given === undefined || result === undefined || !file.library.derives) return;
  // A callee in an unread file needs no guess: its result is known once the file is read.
  if (file.cell(call.callee).values.length > 0) return;
  let isLinked = false;
  graph.watch(file.cell(given), (value) => {
    if (isLinked || !derives(file, call, value)) return;
    isLinked = true;
    graph.connect(file.cell(given), file.cell(result), LINK);
  });
}

export function derives(file: FlowFile, call: CallFact, value: Value): boolean {
  const { derivedAs, detachedBy } = (value.kind === "library" && value.symbol.model.lifetime) || {};
  if (!derivedAs || (detachedBy && new RegExp(detachedBy).test(wordsOf(spell(file.flow, call.callee)).join(" "))))
    return false;
  return file.movesOfResult(call).some(({ to }) => new RegExp(derivedAs).test(file.place(to).name));
}
