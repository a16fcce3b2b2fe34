import { uniqueBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import { isHook } from "../frameworks/components.js";
import { droppedCleanupsOf, lateSetupsOf } from "../frameworks/effects.js";
import { type Leak, leaksIn } from "../frameworks/leaks.js";
import { callbackOf, describeStart, isTimer } from "../frameworks/listeners.js";
import { droppedUnder } from "../frameworks/must-keep.js";
import { suspensionBefore } from "../paths/search.js";
import type { Link } from "../retention/chain.js";
import type { Report, Rule } from "../rule.js";
import { isContinuation } from "../summaries/promises.js";
import { calleeName, callerOf, type FlowFile, type FunctionValue, type LibraryCall } from "../values/graph.js";
import { isDropped, sinksOfResult } from "../values/sinks.js";

const example = (body: string) =>
  `import { useEffect } from "react";\nexport function Clock() {\n  useEffect(() => {\n    ${body}\n  }, []);\n}`;

export const missingCleanup: Rule = {
  id: "missing-cleanup",
  severity: "warning",
  isHarmlessInTests: true,
  summary: "A component, an object, a promise or a call leaves something running when it ends.",
  explanation: `That is a timer, an observer, a socket, a ticker below Go 1.23, or a listener on an outside object.
Each way for its owner to end must release it:

| Owner | Ends |
|---|---|
| A call | When it returns, or its work fails |
| A promise | At each \`resolve\` and \`reject\`, or when it loses a race |
| An effect | At each \`return\`, and before each rerun. Setup after an \`await\` must check a flag that the cleanup sets |
| A component | When it unmounts |
| An object, a request or a connection | In a method such as \`close\` or \`dispose\`, or on an event such as \`close\` |

With no end in sight, it warns of a class's or factory's interval, and of what is left out when other code stops its neighbours.
It is \`info\` for a module's interval, a drag's listeners, and a timeout that only updates a view.`,
  example: {
    extension: "js",
    bad: example("setInterval(tick, 1000);"),
    good: example("const timer = setInterval(tick, 1000);\n    return () => clearInterval(timer);"),
  },
  *check(files, analysis) {
    yield* droppedUnder("missing-cleanup", files, analysis);
    for (const file of files) {
      const hasHooks = file.allModelled.some(({ symbol }) => symbol.model.mounts);
      const hooks = hasHooks ? file.functions.filter((fn) => isHook(fn, "mounts")) : [];
      const reports = [...leaksIn(file, analysis).flatMap(reportOf), ...hooks.flatMap(inHook), ...outsideScope(file)];
      yield* uniqueBy(reports, ({ at }) => at);
    }
  },
};

const DEADLINES = {
  effect: "after the effect has ended",
  component: "after its component is gone",
  object: "after its owner is done with",
  connection: "after its connection has ended",
  module: "for good",
};

/** The problem and its fix. `LINE` stands for the line that skips the release, and `Clear` for the fitting verb. */
const MESSAGES = {
  fails: ["is left running if the wait on line LINE fails", "Clear it in a finally block."],
  leaves: ["is left running by the return on line LINE", "Clear it in a finally block."],
  ends: ["is left running on the event of line LINE", "Clear it there too."],
  settles: ["is left running when its promise settles on line LINE", "Clear it on every way to settle."],
  returns: [
    "is left running where the effect returns early, on line LINE, with no cleanup",
    "Test the condition first.",
  ],
  limits: ["limits the time of some work, and stays armed once that is done", "Clear it when the work ends."],
  repeated: ["overwrites the handle of an earlier one, which is left running", "Clear the earlier one first."],
} as const;

function reportOf(leak: Leak): Report[] {
  if (leak.kind === "missed" || leak.kind === "piles up") return [];
  const { start, isDoubtful } = leak;
  const { file, call, symbol } = start;
  const [verb, released] = isTimer(start)
    ? ["Clear", "cleared"]
    : symbol.model.opens
      ? ["Close", "closed"]
      : ["Remove", "removed"];
  const how = leak.kind === "outlives" && leak.isNeverReleased ? `never ${released}` : `${released} by no cleanup`;
  const [problem, advice] =
    leak.kind === "outlives"
      ? [
          `is ${how}, so its callback can run ${DEADLINES[leak.owner]}`,
          `Keep it, and ${verb.toLowerCase()} it in the cleanup.`,
        ]
      : MESSAGES[leak.kind];
  return [
    {
      file,
      at: call.nameAt,
      problem: `${describeStart(start)} ${problem.replace("LINE", `${leak.line}`)}`,
      advice: advice.replace("Clear", verb),
      isDoubtful,
      subject: callbackOf(start) ?? (symbol.model.opens ? callerOf(start) : undefined),
      links: observationsOf(start),
      fixKey: isTimer(start) ? undefined : `${call.fn}`,
    },
  ];
}

/** Links to an observer's `observe` calls, which say what it runs for. */
function observationsOf(start: LibraryCall): Link[] | undefined {
  const { file } = start;
  const calls = sinksOfResult(start).flatMap(({ kind, event }) =>
    kind === "receiver" && calleeName({ file, call: event }) === "observe" ? event : [],
  );
  const links = calls.map(({ nameAt, arguments: [target] }) => ({
    file,
    at: nameAt,
    step: `observes ${target ? clip(file.code.spell(target), 60) : ""}`,
  }));
  return links.length > 0 ? links : undefined;
}

function inHook(hook: FunctionValue): Report[] {
  const { file } = hook;
  const late = lateSetupsOf(hook).map((move) => ({
    file,
    at: move.at,
    problem: `${file.spell(move.to)} is set only after a pause, so a cleanup that runs first leaves it running`,
    advice: "Raise a flag in the cleanup, and check it after the pause.",
    subject: file.function(move.fn),
  }));
  const dropped = droppedCleanupsOf(hook).map((each) => ({
    file,
    at: each.call.nameAt,
    problem: `drops the cleanup that ${calleeName(each)} returns, so what that starts goes on ${DEADLINES.effect}`,
    advice: "Return it from the effect.",
    subject: hook,
  }));
  return [...late, ...dropped];
}

/** Finds the calls that attach something to the current component, when there is none any more. */
function outsideScope(file: FlowFile): Report[] {
  return file.allModelled.flatMap((site) => {
    const [{ call, symbol }, fn] = [site, callerOf(site)];
    const isLate = symbol.model.scoped && fn.id !== TOP_LEVEL && (isContinuation(fn) || suspensionBefore(fn, call));
    if (!isLate || !isDropped(site)) return [];
    const problem = `${describeStart(site)} comes after an await, where it has no component, so nothing ends what it is for`;
    return { file, at: call.nameAt, problem, advice: "Call it before the first await.", subject: fn };
  });
}
