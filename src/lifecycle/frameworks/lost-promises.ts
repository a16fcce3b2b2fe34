// JavaScript's promises that get no handler in time, and the libraries that drop what a callback gives.
import { groupBy, remember } from "../../model/collections.js";
import { type CallFact, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { graphOf } from "../paths/builder.js";
import type { Node } from "../paths/control-flow.js";
import { unmetAt } from "../paths/obligation.js";
import { isIn } from "../paths/regions.js";
import type { Program } from "../program.js";
import { derivedAt, isContinuation, isLeftAlone, parametersGiven, sinksOfPromise } from "../summaries/promises.js";
import { holdsFor } from "../summaries/summary.js";
import { stillHolds } from "../summaries/timing.js";
import { accessPathOf, originOf } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  type FlowFile,
  type FunctionValue,
  type Invocation,
} from "../values/graph.js";
import { type Sink, sinksOf } from "../values/sinks.js";

/** `stored`: it is only put where other code may come for it. `late`: an `await` or a `return` can come before its handler. */
export type Loss = { how: "dropped" | "stored" } | { how: "late"; at: Node };

export function lossOf(site: CallSite): Loss | undefined {
  const { file, call } = site;
  if (call.usage !== "used") return call.usage === "discarded" ? { how: "dropped" } : undefined;
  const sinks = sinksOfPromise(site).filter((sink) => !isIntoOwnList(file, sink));
  if (sinksOfPromise(site).length + file.movesOfResult(call).length === 0) return undefined;
  const [captured] = sinks.filter(({ event }) => event.fn !== call.fn);
  if (captured) {
    // The callback of a `then` on something else runs too late to be its handler.
    const { fact } = file.function(captured.event.fn);
    const isLate = sinks.length === 1 && fact.parent === call.fn && isContinuation(file.function(captured.event.fn));
    const [at] = isLate ? graphOf(callerOf(site)).nodesOf(fact) : [];
    return at && { how: "late", at };
  }
  const takers = sinks.filter((sink) => takesOver(site, sink));
  if (takers.length === 0) return { how: sinks.length === 0 ? "dropped" : "stored" };
  const events = new Set<unknown>(takers.map(({ event }) => event));
  const isMetBy = ({ event }: Node) => events.has(event);
  // One that is stored may be waited for elsewhere on the paths that leave it here.
  const at = unmetAt(callerOf(site), {
    after: call,
    isMetBy,
    holders: sinks.map(({ place }) => place),
    isDueAtAwait: true,
  });
  return at && !sinks.some(({ kind }) => kind === "store") ? { how: "late", at } : undefined;
}

/** As in `pending.push(promise)`, after which the sinks of the function's own list are the promise's too. */
function isIntoOwnList(file: FlowFile, sink: Sink): boolean {
  if ((sink.kind !== "argument" && sink.kind !== "receiver") || !file.hasEffect(sink.event, "stores")) return false;
  const list = file.place(file.place(sink.event.callee).base ?? sink.event.callee);
  return list.kind === "local" && list.owner === sink.event.fn;
}

/** Whether a sink answers for the rejection from there on. */
function takesOver({ file }: CallSite, sink: Sink): boolean {
  if (sink.kind === "store") return false;
  if (sink.kind === "read") return sink.isNested || sink.event.place !== sink.place;
  if (sink.kind !== "argument" || sink.isNested || derivedAt(file, sink)) return true;
  const parameters = parametersGiven({ file, call: sink.event }, sink.place);
  return parameters.length === 0 || parameters.some(({ fn, place }) => sinksOf(fn.file, place).length > 0);
}

/** The code waits for this call's promise, or for the one that the call is made on, or handles that. */
export function isWaitedForBeside({ file, call }: CallSite): boolean {
  const { base } = file.place(call.callee);
  const sinks = base === undefined ? [] : sinksOf(file, originOf(file, base));
  return sinks.some(
    ({ kind, event }) => event !== call && (kind === "await" || kind === "return" || kind === "receiver"),
  );
}

export const isTimer = ({ symbol }: Invocation): boolean => symbol?.model.effect === "schedules";
/** Animation frames and debounces belong to a page, where an error is only logged. */
export const isPlainTimer = (start: Invocation): boolean => isTimer(start) && !start.symbol?.model.logsErrors;

/** A variable that is declared as a promise holds the type too, and is no constructor. */
export const isExecutor = ({ file, call, symbol }: Invocation): boolean =>
  symbol?.model.awaitable === true && ["global", "import"].includes(file.rootKindOf(call.callee));

/** Whether a library does nothing with the promise that its callback gives. A timer does not even where it is waited for. */
export function dropsResult(start: Invocation): boolean {
  const { effect, contained, repeats, once, passes, returns, mounts } = start.symbol?.model ?? {};
  if (!start.symbol || contained || !stillHolds(start)) return false;
  if (isTimer(start) || isExecutor(start)) return true;
  // Of the listeners that are only guessed by a name such as `onSave`, many are awaited.
  if (effect === "registers") return Boolean(repeats || once) || !start.symbol.isGuess;
  if (effect === "continues") return !start.symbol.isGuess;
  return effect === "calls" && (mounts !== undefined || ((!returns || passes !== undefined) && isLeftAlone(start)));
}

/** It only ever runs on the stack of a timer. */
export function isTimed(fn: FunctionValue): boolean {
  return (
    fn.incoming.some((each) => stillHolds(each) && isPlainTimer(each)) || (reachesFromTimer(fn) && !runsOtherwise(fn))
  );
}

const onSameStack = (each: Invocation) => !each.symbol || each.symbol.model.effect === "calls";

export const reachesFromTimer: (fn: FunctionValue) => boolean = holdsFor(({ incoming }) =>
  incoming.some(
    (each) => stillHolds(each) && (isPlainTimer(each) || (onSameStack(each) && reachesFromTimer(callerOf(each)))),
  ),
);

const runsOtherwise: (fn: FunctionValue) => boolean = holdsFor(
  ({ file, id, incoming }) =>
    incoming.length === 0 ||
    file.unitOf(id)?.exported === true ||
    incoming.some((each) => !isPlainTimer(each) && (!onSameStack(each) || runsOtherwise(callerOf(each)))),
);

/** The last thing that a script starts is the script itself, whose failure should end the process. */
export function isProgram({ file, call }: CallSite): boolean {
  const isLast = file.facts.statements.slice(-2).some((statement) => isIn(statement, call));
  return call.fn === TOP_LEVEL && (isLast || file.isFunctionLiteral(call.callee));
}

interface Namesakes {
  /** The calls whose result is used, by the name of what they call. */
  calls: Map<string, CallSite[]>;
  /** The names that a declaration without a body gives a promise. */
  declared: Set<string>;
  /** For a name, the signatures under which its result is waited for. */
  awaited: Map<string, Set<string>>;
}

const namesakes = new WeakMap<Program, Namesakes>();

function namesakesIn(program: Program): Namesakes {
  const files = [...program.files.values()].filter(({ language }) => language.lifecycle.dialect === "javascript");
  const used = files.flatMap((file) =>
    file.flow.calls.filter(({ usage }) => usage === "awaited" || usage === "used").map((call) => ({ file, call })),
  );
  const declared = files.flatMap((file) =>
    file.facts.units.filter(({ fn, signature }) => fn === undefined && file.looksLike("pendingResults", signature)),
  );
  return { calls: groupBy(used, calleeName), declared: new Set(declared.map(({ name }) => name)), awaited: new Map() };
}

/** A call that cannot be followed gives a promise if the project waits for its like elsewhere, or declares it so. */
export function isKnownAsPromise(site: CallSite, program: Program): boolean {
  const { file, call } = site;
  if (file.modelled(call).length > 0 || file.isResolved(call)) return false;
  const { calls, declared, awaited } = remember(namesakes, program, () => namesakesIn(program));
  const name = calleeName(site);
  const isDeclared =
    declared.has(name) && file.valuesOf(file.place(call.callee).base ?? -1).some(({ kind }) => kind === "class");
  if (isDeclared || file.looksLike("pendingCalls", name)) return true;
  const signature = signatureOf(file, call);
  if (!signature) return false;
  const signatures = remember(awaited, name, () => {
    const promised = (calls.get(name) ?? []).filter(isTakenForPromise);
    return new Set(promised.map((each) => signatureOf(each.file, each.call)));
  });
  return signatures.has(signature);
}

function isTakenForPromise(site: CallSite): boolean {
  const { file, call } = site;
  const needsPromise = (sink: Sink) =>
    !sink.isNested && (sink.kind === "await" || (sink.kind === "receiver" && derivedAt(file, sink)));
  return !file.isResolved(call) && (call.usage === "awaited" || sinksOfPromise(site).some(needsPromise));
}

/** A method goes by the last name of its receiver and by how many arguments it takes: `client.connect/0`. A callback's is its caller's. */
function signatureOf(file: FlowFile, call: CallFact): string {
  const { slot, fields } = accessPathOf(file, call.callee);
  const { name, kind } = file.place(slot);
  const takesCallback = call.arguments.some(({ place = -1 }) =>
    file.valuesOf(place).some((value) => value.kind === "function"),
  );
  if (!name || takesCallback || (fields.length === 0 && kind !== "import")) return "";
  const names = [name, ...fields].slice(-2).join(".");
  return `${kind === "import" || (kind === "self" && fields.length > 1) ? "" : file.path} ${names}/${Math.min(call.arguments.length, 1)}`;
}
