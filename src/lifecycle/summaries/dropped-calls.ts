// Chooses the calls whose callees must be read to judge a dropped promise. Runs while the graph still grows.
import type { CallFact } from "../../syntax/flow-facts.js";
import type { FlowFile, FunctionValue, Invocation } from "../values/graph.js";

const isLater = ({ symbol }: Invocation) => symbol !== undefined && symbol.model.effect !== "calls";

/** The calls whose result is dropped or continued in the files, and all that they or the files' callbacks wait for. */
export function callsBehindDropped(files: readonly FlowFile[]): Set<CallFact> {
  const functions = files.flatMap((file) => (file.language.lifecycle.dialect === "javascript" ? file.functions : []));
  const calls = new Set<CallFact>();
  const waitedFor = new Set(functions.filter(({ incoming }) => incoming.some(isLater)));
  const follow = ({ file, id, outgoing }: FunctionValue, ...usages: CallFact["usage"][]) => {
    const passesOn = (next: CallFact) => file.hasEffect(next, "continues") && !file.modelSays(next, "catches");
    for (const call of file.within(id, "calls"))
      if (usages.includes(call.usage) || file.callsOn(call.results[0] ?? -1).some(passesOn)) calls.add(call);
    for (const { call, target } of outgoing) if (calls.has(call)) waitedFor.add(target);
  };
  for (const fn of functions) follow(fn, "discarded");
  for (const fn of waitedFor) follow(fn, "awaited", "returned");
  return calls;
}
