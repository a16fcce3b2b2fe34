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
  runsAtExit,
} from "../frameworks/lost-promises.js";
import { lineOfExit } from "../paths/obligation.js";
import { isSoleCallInTry } from "../paths/regions.js";
import type { Program } from "../program.js";
import type { Link } from "../retention/chain.js";
import type { Report, Rule } from "../rule.js";
import { isHandledSomewhere, isInHandledChain, targetsOf } from "../summaries/promises.js";
import { EVIDENCE, type Rejection, rejectionAt, rejectionOf } from "../summaries/rejections.js";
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

It is a warning if the promise waits for I/O, such as a \`fetch\`, or must throw. A less evident failure needs further
signs: a timer, a \`try\` around only that call, a \`then\`, another caller that catches it, or Node, where a rejection ends the
process. Node is inferred from imports, folders and \`package.json\`.`,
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
const { faint, unknown, possible, likely, shown } = EVIDENCE;

const isInProcess = (file: FlowFile, program: Program) =>
  program.roles.roleOf(file.path) === "source" && program.runsInProcess(file);

/** An interval in a long-running process eventually hits even a rare error. */
const runsForever = (fn: FunctionValue, program: Program) =>
  entriesOf(fn).some((each) => isTimer(each) && each.symbol?.model.repeats) && isInProcess(fn.file, program);

/**
 * A failure that is not shown still warns if enough signs say that it matters. Where nobody attends the code, as in a
 * timer, it only has to be possible.
 */
function severityOf(
  { evidence }: Rejection,
  fn: FunctionValue,
  program: Program,
  isUnattended: boolean,
  signs: boolean[],
) {
  if (evidence <= unknown) return evidence === faint && runsForever(fn, program) ? "warning" : undefined;
  const weight = evidence + [isInProcess(fn.file, program), ...signs].filter(Boolean).length;
  if (weight >= (isUnattended ? possible : shown)) return isUnattended || !runsAtExit(fn) ? "warning" : "info";
  return weight >= likely ? "info" : undefined;
}

/** Reports a function that a library runs, and whose promise it drops. */
function asCallback(fn: FunctionValue, program: Program): Report | undefined {
  const starts = fn.incoming.filter((each) => dropsResult(each, program));
  const start = starts.find(isTimer) ?? starts[0];
  const rejection = start && rejectionOf(fn);
  if (!start || !rejection) return undefined;
  const isRepeated = start.symbol?.model.effect === "registers" && isInProcess(fn.file, program);
  const severity = severityOf(rejection, fn, program, isPlainTimer(start) || isExecutor(start), [isRepeated]);
  if (!severity) return undefined;
  const [{ file }, { cause, evidence }] = [fn, rejection];
  const site = "callee" in cause ? { file, call: cause } : undefined;
  const report = {
    file,
    at: site?.call.nameAt ?? cause.start,
    subject: fn,
    isDoubtful: severity === "info",
    links: causeLinks(rejection),
  };
  const [name, line] = [site && calleeName(site), file.lineAt(report.at)];
  if (!fn.fact.async) {
    const problem = `drops the promise of ${name}${isTimer(start) ? " in a timer" : ""}, so nothing handles its rejection`;
    return { ...report, problem, advice: ADVICE };
  }
  const what =
    name && (evidence !== faint || rejection.inside) ? `a rejection of ${name}` : `what it throws on line ${line}`;
  const problem = `the callback is async and runs from ${calleeName(start)}, so nothing handles ${what}`;
  const at = start.file === file ? start.call.nameAt : report.at;
  const fixKey =
    start.symbol?.model.fixedIn?.join() ??
    (site && evidence < shown && !isTimer(start) ? file.spell(site.call.callee) : undefined);
  return { ...report, at, problem, fixKey, advice: "Catch the error in the callback." };
}

/** Reports a call that makes a promise, where the caller can continue without attaching a handler. */
function lostAt(site: CallSite, program: Program): Report | undefined {
  const { file, call } = site;
  const rejection = call.usage === "discarded" || call.usage === "used" ? rejectionAt(site) : undefined;
  const fn = callerOf(site);
  if (!rejection || !("callee" in rejection.cause) || rejection.evidence === unknown) return undefined;
  const [loss, isInTimer, head] = [lossOf(site), isTimed(fn), { file, call: rejection.cause }];
  if (!loss || (loss.how === "stored" && !isInTimer)) return undefined;
  const isBranch = isReceiverUsedElsewhere(site);
  const isExpected = isBranch || targetsOf(head).some(isHandledSomewhere) || isInHandledChain(fn);
  const isNeeded = loss.how === "late" || file.hasEffect(call, "continues");
  const isUnattended = isInTimer || (isSoleCallInTry(site) && rejection.evidence >= possible);
  const severity = severityOf(rejection, fn, program, isUnattended, [isExpected, isNeeded]);
  if (!severity) return undefined;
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
    isDoubtful: severity === "info" || (!isUnattended && isProgram(site)),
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
