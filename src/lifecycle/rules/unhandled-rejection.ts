import { uniqueBy } from "../../model/collections.js";
import { entriesOf } from "../frameworks/components.js";
import {
  dropsResult,
  isExecutor,
  isPlainTimer,
  isProgram,
  isReceiverUsedElsewhere,
  isTimed,
  isTimer,
  lossOf,
} from "../frameworks/lost-promises.js";
import { lineOfExit } from "../paths/obligation.js";
import { isSoleCallInTry } from "../paths/regions.js";
import type { Program } from "../program.js";
import type { Link } from "../retention/chain.js";
import type { Report, Rule } from "../rule.js";
import { returnsPromise } from "../summaries/promise-inference.js";
import { isHandledSomewhere, targetsOf } from "../summaries/promises.js";
import { isKnownToReject, type Rejection, rejectionAt, rejectionOf } from "../summaries/rejections.js";
import { type CallSite, calleeName, callerOf, type FlowFile, type FunctionValue } from "../values/graph.js";

export const unhandledRejection: Rule = {
  id: "unhandled-rejection",
  severity: "warning",
  languages: ["javascript"],
  isHarmlessInTests: true,
  summary: "A promise that can reject has no handler in time.",
  explanation: `The promise is dropped, or gets its handler only after another \`await\`, or comes from an async
callback whose library ignores it: a timer, an emitter, \`forEach\`, Express 4. An unresolved call counts as a promise
if a type says so, or if the project awaits similar calls.

It is a warning in a timer, as the only call in a \`try\`, and under Node, where it ends the process. Node is inferred
from imports, folders and \`package.json\`. In a browser, or under \`void\`, a failure must be evident, such as a
\`fetch\`, or another caller that catches it.`,
  example: {
    extension: "js",
    bad: 'setTimeout(async () => {\n  await fetch("/health");\n}, 1000);',
    good: 'setTimeout(() => {\n  fetch("/health").catch((error) => report(error));\n}, 1000);',
  },
  *check(files, { program }) {
    for (const file of files) {
      const lost = file.flow.calls.flatMap((call) => lostAt({ file, call }, program) ?? []);
      const callbacks = file.functions.flatMap((fn) => asCallback(fn, program) ?? []);
      yield* uniqueBy([...callbacks, ...lost], ({ at }) => at);
    }
  },
};

const ADVICE = "Await it, or add a catch.";

const isInProcess = (file: FlowFile, program: Program) =>
  program.roles.roleOf(file.path) === "source" && program.runsInProcess(file);

/** An interval in a long-running process eventually hits even a rare error. */
const runsForever = (fn: FunctionValue, program: Program) =>
  entriesOf(fn).some((each) => isTimer(each) && each.symbol?.model.repeats) && isInProcess(fn.file, program);

/** Reports a function that a library runs, and whose promise it drops. */
function asCallback(fn: FunctionValue, program: Program): Report | undefined {
  const starts = fn.incoming.filter((each) => dropsResult(each, program));
  const start = starts.find(isTimer) ?? starts[0];
  const rejection = start && rejectionOf(fn);
  if (!start || !rejection) return undefined;
  const [{ file }, { cause, evidence }] = [fn, rejection];
  const site = "callee" in cause ? { file, call: cause } : undefined;
  const isSerious = isTimer(start) ? isPlainTimer(start) : isExecutor(start) || isInProcess(file, program);
  if ((!isSerious && !isTimer(start)) || (evidence === "faint" && !runsForever(fn, program))) return undefined;
  if (evidence === "unknown" && !(site && returnsPromise(site, program))) return undefined;
  const isDoubtful = !isSerious || (evidence === "remote" && !isTimer(start) && !isExecutor(start));
  const report = { file, at: site?.call.nameAt ?? cause.start, subject: fn, isDoubtful, links: causeLinks(rejection) };
  const [name, line] = [site && calleeName(site), file.lineAt(report.at)];
  if (!fn.fact.async) {
    const problem = `drops the promise of ${name}${isTimer(start) ? " in a timer" : ""}, so nothing handles its rejection`;
    return { ...report, problem, advice: ADVICE };
  }
  const what =
    name && (evidence !== "faint" || rejection.inside) ? `a rejection of ${name}` : `what it throws on line ${line}`;
  const problem = `the callback is async and runs from ${calleeName(start)}, so nothing handles ${what}`;
  const at = start.file === file ? start.call.nameAt : report.at;
  const fixKey =
    start.symbol?.model.fixedIn?.join() ??
    (site && evidence !== "shown" && !isTimer(start) ? file.spell(site.call.callee) : undefined);
  return { ...report, at, problem, fixKey, advice: "Catch the error in the callback." };
}

/** Reports a call that makes a promise, where the caller can continue without attaching a handler. */
function lostAt(site: CallSite, program: Program): Report | undefined {
  const { file, call } = site;
  const rejection = call.usage === "discarded" || call.usage === "used" ? rejectionAt(site) : undefined;
  if (!rejection || !("callee" in rejection.cause)) return undefined;
  const [fn, head, { evidence }] = [callerOf(site), { file, call: rejection.cause }, rejection];
  if (evidence === "unknown" && call.usage !== "discarded") return undefined;
  if (evidence === "faint" && !runsForever(fn, program)) return undefined;
  const [loss, isInTimer] = [lossOf(site), isTimed(fn)];
  if (!loss || (loss.how === "stored" && !isInTimer)) return undefined;
  const isBranch = call !== head.call && isReceiverUsedElsewhere(site);
  const isExpected = evidence !== "unknown" && targetsOf(head).some(isHandledSomewhere);
  const isShown = evidence === "shown" || isBranch || isExpected;
  const isAfterTimer = () => fn.incoming.some((each) => !each.symbol && isTimed(callerOf(each)));
  const isSerious =
    (isInTimer && !(call.isVoided && evidence === "unknown")) ||
    isSoleCallInTry(site) ||
    (isShown && isAfterTimer()) ||
    (isInProcess(file, program)
      ? !isProgram(site) && (isShown || (!call.isVoided && evidence !== "remote"))
      : !call.isVoided && (isKnownToReject(head) || (isExpected && evidence === "shown")));
  if (!isSerious && !isShown && !file.isResolved(head.call)) return undefined;
  if (evidence === "unknown" && !returnsPromise(site, program)) return undefined;
  const named = isBranch ? site : head;
  const problem =
    loss.how === "late"
      ? `the promise of ${calleeName(head)} has no handler yet at the ${loss.at.kind === "jump" || loss.at.kind === "exit" ? "return" : "wait"} on line ${lineOfExit(fn, loss.at)}`
      : `drops the promise of ${calleeName(named)}${isInTimer ? " in a timer" : ""}`;
  return {
    file,
    at: named.call.nameAt,
    problem: `${problem}, so nothing handles its rejection`,
    advice: loss.how === "late" ? "Wait for both with Promise.all, or add a catch at once." : ADVICE,
    subject: entriesOf(fn).some(isTimer) ? fn : undefined,
    isDoubtful: !isSerious,
    links: causeLinks(rejection),
    fixKey: isInTimer || loss.how === "late" || isBranch ? undefined : file.spell(head.call.callee),
  };
}

/** Links to the failure in the direct callee, and to its root cause. */
function causeLinks({ inside }: Rejection): Link[] | undefined {
  const links: Link[] = [];
  for (let at = inside; at; at = at.inside) {
    const { file, cause } = at;
    const step = "callee" in cause ? `${calleeName({ file, call: cause })} can fail` : "can throw";
    links.splice(1, 1, { file, at: "callee" in cause ? cause.nameAt : cause.start, step });
  }
  return links.length > 0 ? links : undefined;
}
