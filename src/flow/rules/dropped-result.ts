import type { CallFact } from "../../syntax/flow-facts.js";
import { calleeName } from "../chain.js";
import type { FlowFile } from "../flow-file.js";
import { cancelsItself } from "./cleanup.js";
import type { Rule } from "./rule.js";

/** A result that a model says must be kept, such as a task or a cancel function, is dropped. The model names the rule. */
export const droppedResult: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    for (const { call, symbol } of file.allModelled) {
      if (!symbol.model.mustKeep) continue;
      const { result = 0, rule, severity = "warning", problem, advice } = symbol.model.mustKeep;
      if (!isDropped(file, call, result) || cancelsItself({ file, call, symbol })) continue;
      yield {
        rule,
        severity,
        file,
        at: call.nameAt,
        problem: `${calleeName({ file, call })} ${problem}`,
        advice,
        subject: file.function(call.fn),
      };
    }
  }
};

/** Discarded, or put only into a local that nothing reads. */
function isDropped(file: FlowFile, call: CallFact, index: number): boolean {
  const holders = file.flow.moves.filter(({ from }) => from === call.results[index]).map(({ to }) => to);
  const isUnread = (holder: number) =>
    file.place(holder).name === "_" ||
    (file.place(holder).kind === "local" &&
      file.place(holder).owner === call.fn &&
      !file.flow.moves.some(({ from }) => from === holder) &&
      file.usesOf(holder).every(({ kind, place }) => kind === "write" && place === holder));
  return call.usage === "discarded" || (holders.length > 0 && holders.every(isUnread));
}
