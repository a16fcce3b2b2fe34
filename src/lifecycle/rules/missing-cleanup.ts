import { uniqueBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import {
  Components,
  cleanupsOf,
  isEnteredBy,
  isRender,
  returnsSomething,
  runsAgain,
} from "../frameworks/components.js";
import {
  AFTER_COMPONENT,
  AFTER_EFFECT,
  AFTER_OWNER,
  cancelsAny,
  cleanupDeadlineOf,
  endsWithGesture,
  hasOutsideEffect,
  isBrief,
  lateSetupsOf,
  returnsCleanup,
  stateSetBy,
  staysOpen,
  staysSubscribed,
} from "../frameworks/expected-cleanup.js";
import {
  assignedPlaceOf,
  callbackOf,
  describeStart,
  isAssignedHandler,
  isOnGlobal,
  isTimer,
  reschedulesItself,
} from "../frameworks/listeners.js";
import { droppedUnder } from "../frameworks/must-keep.js";
import { platformOf, predates } from "../frameworks/packages.js";
import { type Releases, releasesIn } from "../frameworks/releases.js";
import { failureSkippingStop, isTimeLimit } from "../frameworks/time-limits.js";
import { placesTestedBy } from "../paths/conditions.js";
import type { Node } from "../paths/control-flow.js";
import { conditionsAt } from "../paths/dominators.js";
import { lineOfExit, unmetAt } from "../paths/obligation.js";
import { offsetOf } from "../paths/regions.js";
import { suspensionBefore } from "../paths/search.js";
import type { Program } from "../program.js";
import type { Link } from "../retention/chain.js";
import type { Report, Rule } from "../rule.js";
import { withCallees } from "../summaries/call-graph.js";
import { isContinuation } from "../summaries/promises.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { constantOf } from "../values/constants.js";
import {
  calleeName,
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type LibraryCall,
} from "../values/graph.js";
import { isDropped, sinksOfResult, usageOf } from "../values/sinks.js";

const example = (body: string) =>
  `import { useEffect } from "react";\nexport function Clock() {\n  useEffect(() => {\n    ${body}\n  }, []);\n}`;

export const missingCleanup: Rule = {
  id: "missing-cleanup",
  severity: "warning",
  isHarmlessInTests: true,
  summary: "A component, a disposable object or a function leaves something running when it ends.",
  explanation: `That is a timer, an observer, a socket, a ticker below Go 1.23, or a listener on an outside object. A
cleanup must stop it, on every path through an effect. Setup after an \`await\` must check a flag that the cleanup
sets.

A function must clear the timeout that limits its work. Whatever it stops after an \`await\`, it must also stop if
that \`await\` fails.

It is \`info\` for an interval outside any component or disposable, a drag's listeners, a brief timeout, and a
handler's timeout that only sets state in React 18 or later.`,
  example: {
    extension: "js",
    bad: example("setInterval(tick, 1000);"),
    good: example("const timer = setInterval(tick, 1000);\n    return () => clearInterval(timer);"),
  },
  *check(files, analysis) {
    yield* droppedUnder("missing-cleanup", files, analysis);
    for (const file of files.filter(startsAnything)) {
      const context = {
        components: new Components(file),
        releases: releasesIn(file, analysis),
        program: analysis.program,
      };
      const leaks = file.allModelled.flatMap((start): Report[] => {
        const leak = leakOf(start, context);
        return leak ? [{ file, at: start.call.nameAt, subject: callbackOf(start), ...leak }] : [];
      });
      yield* uniqueBy(
        [...leaks, ...context.components.mountHooks.flatMap((hook) => hookLeaks(hook, context))],
        ({ at }) => at,
      );
    }
  },
};

interface FileContext {
  components: Components;
  releases: Releases;
  program: Program;
}

type Leak = Pick<Report, "problem" | "advice"> & Partial<Report>;

const startsAnything = ({ allModelled }: FlowFile) =>
  allModelled.some(
    ({ symbol: { model } }) =>
      model.effect === "schedules" || model.effect === "registers" || model.opens || model.mounts || model.scoped,
  );

function leakOf(start: LibraryCall, context: FileContext): Leak | undefined {
  const { file, call, symbol } = start;
  const [fn, name] = [callerOf(start), describeStart(start)];
  if (
    symbol.model.scoped &&
    fn.id !== TOP_LEVEL &&
    (isContinuation(fn) || suspensionBefore(fn, call)) &&
    isDropped(start)
  )
    return {
      problem: `${name} comes after an await, where it has no component, so nothing ends what it is for`,
      advice: "Call it before the first await.",
      subject: fn,
    };
  if (symbol.model.mustKeep) return undefined;
  if (symbol.model.repeats)
    return incompleteCleanup(start, context) ?? leftAfterWork(start, context) ?? leftRunning(start, context);
  // A socket's own `setTimeout` method is not a timer.
  const isPlain = symbol.model.forwards || symbol.model.logsErrors ? !symbol.model.fresh : false;
  if (isTimer(start) && isPlain && (!start.guessed || isOnGlobal(start) || callbackOf(start)))
    return leftAfterWork(start, context) ?? pendingTimeout(start, context);
  const owner = symbol.model.opens || symbol.model.persists ? context.components.ownerOf(fn) : undefined;
  const isInHook = context.components.mountHooks.includes(fn);
  if (owner && isInHook && (staysOpen(start, owner) || staysSubscribed(start))) {
    const problem = `${name} is never ${symbol.model.opens ? "closed" : "undone"}, so its callbacks go on running ${AFTER_EFFECT}`;
    return { problem, advice: "End it in the cleanup.", subject: fn };
  }
  const place =
    owner?.isComponent && isAssignedHandler(start) && (isInHook || isRender(fn)) ? assignedPlaceOf(start) : undefined;
  if (place === undefined || file.rootKindOf(place) !== "global" || !callbackOf(start)) return undefined;
  if (file.usesOf(file.slotOf(place)).filter((use) => use.kind === "write" && use.place === place).length > 1)
    return undefined;
  return {
    problem: `${name} is never reset, so its handler goes on running ${AFTER_COMPONENT}`,
    advice: "Add a listener in an effect, and remove it in the cleanup.",
  };
}

/** Finds an interval or listener that nothing stops, or that its owner's cleanups do not stop. */
function leftRunning(start: LibraryCall, { components, releases }: FileContext): Leak | undefined {
  const { removals } = releases;
  const [end, owner] = [cleanupDeadlineOf(start, components, removals), components.ownerOf(callerOf(start))];
  // `listener-leak` reports a removal that misses its listener.
  if (!isTimer(start) && (!end || removals.ineffectiveFor(start) || removals.misdirectedFor(start))) return undefined;
  const isNever = releases.isNeverStopped(start);
  if (
    !isNever &&
    !(
      end &&
      owner &&
      (owner.isComponent || (isTimer(start) && !awaitedExecutorAround(callerOf(start)))) &&
      releases.outlives(start, owner)
    )
  )
    return undefined;
  const isDoubtful = !end || (!isNever && endsWithGesture(start, components, releases.of(start)));
  const fixKey = isTimer(start) ? undefined : `${start.call.fn} ${start.file.spell(start.call.callee)}`;
  const [verb, fix] = isTimer(start)
    ? ["cleared", "Keep its handle and clear it"]
    : ["removed", "Name the listener and remove it"];
  const problem = `${describeStart(start)} is ${isNever ? `never ${verb}` : `${verb} by no cleanup`}, so its callback goes on running ${end ?? "for good"}`;
  return { problem, advice: `${fix} in the cleanup.`, isDoubtful, links: observationsOf(start), fixKey };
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

/** Finds an effect that stops what it starts, but not on every path or before every rerun. */
function incompleteCleanup(start: LibraryCall, { components, releases }: FileContext): Leak | undefined {
  const { file, call, handle } = start;
  const hook = callerOf(start);
  const stoppers = components.mountHooks.includes(hook) ? releases.of(start).map(callerOf) : [];
  if (stoppers.length === 0) return undefined;
  const holders = sinksOfResult(start).map(({ place }) => place);
  if (!returnsSomething(hook)) {
    const own = withCallees(file.functionsIn(hook.fact));
    const isChecked = conditionsAt(hook, call)
      .flatMap((each) => placesTestedBy(file, each))
      .some((place) => handle && file.valuesOf(place).includes(handle));
    if (!isTimer(start) || !runsAgain(hook) || isChecked || stoppers.some((fn) => own.has(fn))) return undefined;
    return {
      problem: `each run of the effect starts another ${describeStart(start)} and leaves the earlier one running`,
      advice: "Clear it in the effect's own cleanup.",
    };
  }
  const cleanups = withCallees(cleanupsOf(hook));
  if (!stoppers.every((fn) => cleanups.has(fn) && encloses(hook, fn))) return undefined;
  const isMetBy = (node: Node) =>
    (node.kind === "move" &&
      node.event.kind === "return" &&
      constantOf(file, { start: 0, end: 0, place: node.event.from }) === undefined) ||
    (node.kind === "call" &&
      file.invocationsAt(node.event).some(({ symbol, target }) => !symbol && cleanups.has(target)));
  const exit = unmetAt(hook, { after: call, isMetBy, holders });
  const problem = `${describeStart(start)} is left running where the effect returns early, on line ${exit && lineOfExit(hook, exit)}, with no cleanup`;
  return exit && { problem, advice: "Test the condition first." };
}

/** Finds a timer or listener that outlives the work it was started for, always or when that work fails. */
function leftAfterWork(start: LibraryCall, { releases, program }: FileContext): Leak | undefined {
  const { file, symbol } = start;
  const [name, stops] = [describeStart(start), releases.of(start)];
  const isTimeout = isTimer(start) && !symbol.model.repeats;
  // A timeout expires by itself, so its only harm is to keep a process alive until then.
  const isReleased = () =>
    sinksOfResult(start).some(({ kind, event }) => kind === "receiver" && file.modelSays(event, "detaches"));
  const isDoubtful =
    isTimeout && (platformOf(file, program.linksOf(file)) === "page" || isBrief(start) || isReleased());
  const failure = failureSkippingStop(start, stops);
  const advice = `${isTimer(start) ? "Clear" : "Remove"} it in a finally block.`;
  if (failure)
    return {
      problem: `${name} is left running if the wait on line ${file.lineAt(offsetOf(failure))} fails`,
      advice,
      isDoubtful,
    };
  if (!isTimeout || !releases.isNeverStopped(start) || !isTimeLimit(start)) return undefined;
  return { problem: `${name} limits the time of some work, and stays armed once that is done`, advice, isDoubtful };
}

/** Finds a timeout that is still pending after its owner's teardown. */
function pendingTimeout(start: LibraryCall, { components, releases, program }: FileContext): Leak | undefined {
  const { file, call } = start;
  const [fn, name] = [callerOf(start), describeStart(start)];
  const [owner, hook] = [components.ownerOf(fn), components.hookAround(fn)];
  if (!owner || owner.cleanups.has(fn)) return undefined;
  const [isNever, isKept] = [releases.isNeverStopped(start), sinksOfResult(start).some(({ kind }) => kind === "store")];
  if (!releases.outlives(start, owner) || awaitedExecutorAround(fn)) return undefined;
  const isOfEffect = components.mounting.has(fn);
  const end = isOfEffect ? AFTER_EFFECT : owner.isComponent ? AFTER_COMPONENT : AFTER_OWNER;
  const advice = "Keep its handle and clear it in the cleanup.";
  // A timeout that resets itself under a condition may be a retry or an animation, which ends by itself.
  if (hook && isNever && reschedulesItself(start) && conditionsAt(fn, call).length === 0)
    return { problem: `${name} arms itself again and again, and goes on ${AFTER_EFFECT}`, advice };
  const isLong = !isBrief(start);
  const [acts, state] = [isLong && hasOutsideEffect(start), isLong ? stateSetBy(start) : undefined];
  if (!isKept && !acts && !state && !(isOfEffect && start.symbol.model.delay !== undefined)) return undefined;
  // A handler's short delay, and a state update that the library ignores, are left to expire on purpose.
  const isMeantToBeCleared =
    isKept && (isLong || hook || isOfEffect || !owner.isComponent || [...owner.cleanups].some(cancelsAny));
  const isHarmful = acts || (state && (isOfEffect || hook || predates(program.linksOf(file), state.fixedIn)));
  const problem = `${name} ${isNever ? "is never cleared" : "is cleared by no cleanup"}, so its callback can run ${end}`;
  return { problem, advice, isDoubtful: !isMeantToBeCleared && !isHarmful };
}

function hookLeaks(hook: FunctionValue, { components }: FileContext): Report[] {
  const { file } = hook;
  const owner = components.ownerOf(hook);
  const late = (owner ? lateSetupsOf(hook, owner) : []).map((move) => ({
    file,
    at: move.at,
    problem: `${file.spell(move.to)} is set only after a pause, so a cleanup that runs first leaves it running`,
    advice: "Raise a flag in the cleanup, and check it after the pause.",
    subject: file.function(move.fn),
  }));
  // Only a hook that takes dependencies treats its return value as a cleanup.
  const helpers = returnsSomething(hook) || !isEnteredBy(hook, "dependencies") ? [] : hook.outgoing;
  const dropped = helpers
    .filter(
      (each) =>
        !each.symbol && calleeName(each) !== "current" && usageOf(each) === "discarded" && returnsCleanup(each.target),
    )
    .map((each) => ({
      file,
      at: each.call.nameAt,
      problem: `drops the cleanup that ${calleeName(each)} returns, so what that starts goes on ${AFTER_EFFECT}`,
      advice: "Return it from the effect.",
      subject: hook,
    }));
  return [...late, ...dropped];
}
