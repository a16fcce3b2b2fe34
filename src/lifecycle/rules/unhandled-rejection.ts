import { uniqueBy } from "../../model/collections.js";
import type { CallFact } from "../../syntax/flow-facts.js";
import { entriesOf } from "../frameworks/components.js";
import {
  dropsResult,
  isExecutor,
  isKnownAsPromise,
  isPlainTimer,
  isProgram,
  isTimed,
  isTimer,
  isWaitedForBeside,
  lossOf,
  reachesFromTimer,
} from "../frameworks/lost-promises.js";
import { lineOfExit } from "../paths/obligation.js";
import { isAllOfTry } from "../paths/regions.js";
import type { Program } from "../program.js";
import type { Report, Rule } from "../rule.js";
import { rejectionAt, rejectionOf } from "../summaries/rejections.js";
import { calleeName, type FunctionValue } from "../values/graph.js";

export const unhandledRejection: Rule = {
  id: "unhandled-rejection",
  severity: "warning",
  languages: ["javascript"],
  isHarmlessInTests: true,
  summary: "A promise that can reject has no handler in time.",
  explanation: `The promise is dropped, or gets its handler only after another \`await\`, or comes from an async callback whose
library drops it: a timer, an emitter, \`forEach\`, \`new Promise\`. \`then\` and \`finally\` make a new promise, which needs a
handler of its own. A handler that always throws is none.

It is a warning in a timer, where it is all that a \`try\` holds, and in code that runs under Node, whose process it
ends. A file's imports or its \`package.json\` show that. It is \`info\` in a page, as a script's last call, and under \`void\`
unless the code shows a way to fail, such as a \`throw\`, \`fetch\` or the file system.`,
  example: {
    extension: "js",
    bad: 'setTimeout(async () => {\n  await fetch("/health");\n}, 1000);',
    good: 'setTimeout(() => {\n  fetch("/health").catch((error) => report(error));\n}, 1000);',
  },
  *check(files, { program }) {
    for (const file of files) {
      const reports = file.functions.flatMap((fn) => [...asCallback(fn, program), ...lostIn(fn, program)]);
      yield* uniqueBy(reports, ({ at }) => at);
    }
  },
};

const isInProcess = ({ file }: FunctionValue, program: Program) =>
  program.roles.roleOf(file.path) === "source" && program.runsInProcess(file);

/** A library runs the function, and drops its promise. */
function asCallback(fn: FunctionValue, program: Program): Report[] {
  const starts = fn.incoming.filter(dropsResult);
  const start = starts.find(isTimer) ?? starts[0];
  const { cause, evidence = "unknown" } = (start && rejectionOf(fn)) ?? {};
  if (!start || !cause || evidence === "unknown") return [];
  const { file } = fn;
  const isSerious = isPlainTimer(start) || (!isTimer(start) && (isExecutor(start) || isInProcess(fn, program)));
  if (!isSerious && !isTimer(start)) return [];
  const isListener = fn.fact.async && start.symbol?.model.effect === "registers" && evidence === "possible";
  const isDoubtful = !isSerious || (!isTimer(start) && !isExecutor(start) && evidence !== "shown" && !isListener);
  const [name, at] = "callee" in cause ? [calleeName({ file, call: cause }), cause.nameAt] : [undefined, cause.start];
  const common = { file, subject: fn, isDoubtful };
  if (!fn.fact.async) {
    const problem = `drops the promise of ${name}${isTimer(start) ? " in a timer" : ""}, so nothing handles its rejection`;
    return [{ ...common, at, problem, advice: "Await it, or add a catch." }];
  }
  const what = name ? `a rejection of ${name}` : `what it throws on line ${file.lineAt(at)}`;
  const problem = `the callback is async and runs from ${calleeName(start)}, so nothing handles ${what}`;
  return [
    {
      ...common,
      at: start.file === file ? start.call.nameAt : at,
      problem,
      advice: "Catch the error in the callback.",
    },
  ];
}

/** The function makes a promise, and can go on without a handler for it. */
function lostIn(fn: FunctionValue, program: Program): Report[] {
  const { file } = fn;
  const mayBeLost = ({ usage }: CallFact) => usage === "discarded" || usage === "used";
  return file
    .within(fn.id, "calls")
    .filter(mayBeLost)
    .flatMap((call): Report[] => {
      const site = { file, call };
      const rejection = rejectionAt(site);
      if (!rejection || !("callee" in rejection.cause)) return [];
      const isUnknown = rejection.evidence === "unknown";
      if (isUnknown && call.usage !== "discarded") return [];
      const [loss, isInTimer] = [lossOf(site), isTimed(fn)];
      if (!loss || (loss.how === "stored" && !isInTimer)) return [];
      const isShown = rejection.evidence === "shown" || (call !== rejection.cause && isWaitedForBeside(site));
      const isSerious =
        (isInTimer && !(call.isVoided && isUnknown)) ||
        isAllOfTry(site) ||
        (isShown &&
          fn.incoming.some((each) => !each.symbol && isTimed(each.file.function(each.call.fn))) &&
          reachesFromTimer(fn)) ||
        (isInProcess(fn, program) &&
          !isProgram(site) &&
          (isShown || (!call.isVoided && rejection.evidence !== "remote")));
      if (!isSerious && !isShown && !file.isResolved(rejection.cause)) return [];
      if (isUnknown && !isKnownAsPromise(site, program)) return [];
      const name = calleeName({ file, call: rejection.cause });
      const isBranch = call !== rejection.cause && isWaitedForBeside(site);
      const problem =
        loss.how === "late"
          ? `the promise of ${name} has no handler yet at the ${["jump", "exit"].includes(loss.at.kind) ? "return" : "wait"} on line ${lineOfExit(fn, loss.at)}, so nothing handles its rejection`
          : `drops the promise of ${isBranch ? calleeName(site) : name}${isInTimer ? " in a timer" : ""}, so nothing handles its rejection`;
      const advice =
        loss.how === "late" ? "Wait for both with Promise.all, or add a catch at once." : "Await it, or add a catch.";
      const subject = entriesOf(fn).some(isTimer) ? fn : undefined;
      return [
        { file, at: isBranch ? call.nameAt : rejection.cause.nameAt, problem, advice, subject, isDoubtful: !isSerious },
      ];
    });
}
