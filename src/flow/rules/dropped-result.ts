import { uniqueBy } from "../../model/collections.js";
import type { CallFact } from "../../syntax/flow-facts.js";
import { calleeName, type Link } from "../chain.js";
import type { FlowFile } from "../flow-file.js";
import type { Value } from "../graph.js";
import { cancelsItself } from "./cleanup.js";
import type { Rule } from "./rule.js";

/** A result that a model says must be kept, such as a task or a cancel function, is dropped. The model names the rule. */
export const droppedResult: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    const direct = file.allModelled
      .filter((each) => !cancelsItself(each))
      .map(({ call, symbol }) => ({ call, symbol, links: undefined }));
    for (const { call, symbol, links } of [...direct, ...throughWrappers(file)]) {
      if (!symbol.model.mustKeep) continue;
      const { result = 0, receiver = "", rule, severity = "warning", problem, advice } = symbol.model.mustKeep;
      const { name } = file.place(file.place(call.callee).base ?? call.callee);
      if (!new RegExp(receiver).test(name) || !isDropped(file, call, result)) continue;
      const subject = file.function(call.fn);
      // A local keeps a task alive for as long as its function goes on waiting.
      const isHeld = call.usage !== "discarded" && file.within(call.fn, "awaits").some(({ start }) => start > call.end);
      yield {
        rule,
        severity: isHeld ? "info" : severity,
        file,
        at: call.nameAt,
        problem: `${calleeName({ file, call })} ${problem}`,
        advice,
        subject,
        links,
      };
    }
  }
};

/** The calls of functions that return such a result without keeping it themselves. */
function throughWrappers(file: FlowFile) {
  const invocations = file.functions.flatMap(({ outgoing }) => outgoing).filter(({ symbol }) => !symbol);
  return uniqueBy(invocations, ({ call }) => call).flatMap(({ call, target: { file: home, id, fact } }) => {
    const [result] = fact.results;
    if (result === undefined || fact.async || call.usage !== "discarded") return [];
    const calls = home.within(id, "calls");
    const isKept = (handle: Value) =>
      calls.some((each) => each.arguments.some(({ place }) => place !== undefined && home.cell(place).holds(handle))) ||
      home
        .within(id, "uses")
        .some(
          ({ kind, place }) => kind === "write" && home.place(place).kind !== "local" && home.cell(place).holds(handle),
        );
    return calls
      .flatMap((each) => home.modelled(each))
      .filter(
        ({ symbol, handle }) => symbol.model.mustKeep && handle && home.cell(result).holds(handle) && !isKept(handle),
      )
      .map((maker) => {
        const links: Link[] = [{ file: home, at: maker.call.nameAt, step: `made by ${calleeName(maker)}` }];
        return { call, symbol: maker.symbol, links };
      });
  });
}

/** Discarded, or put only into a local that nothing reads. */
function isDropped(file: FlowFile, call: CallFact, index: number): boolean {
  const holders = file.movesOutOf(call.results[index] ?? -1).map(({ to }) => to);
  const isUnread = (holder: number) =>
    file.place(holder).name === "_" ||
    (file.place(holder).kind === "local" &&
      file.place(holder).owner === call.fn &&
      file.movesOutOf(holder).length === 0 &&
      file.usesOf(holder).every(({ kind, place }) => kind === "write" && place === holder));
  return call.usage === "discarded" || (holders.length > 0 && holders.every(isUnread));
}
