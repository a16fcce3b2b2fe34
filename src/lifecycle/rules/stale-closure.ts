import { isAssumed } from "../../languages/library.js";
import { callbackArguments, selectArguments } from "../../languages/library-model.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { type CallFact, pathOf, type Use } from "../../syntax/flow-facts.js";
import { cleanupsOf, isHook, isRender } from "../frameworks/components.js";
import { functionIn, keptBy, keptByMemo, keptIn, usesOfCallback } from "../frameworks/kept-code.js";
import { callbackOf, describeStart, isTimer, runsRepeatedly } from "../frameworks/listeners.js";
import { Render } from "../frameworks/render.js";
import { isIn } from "../paths/regions.js";
import { comesAfter } from "../paths/search.js";
import type { Report, Rule } from "../rule.js";
import { waivesDependencies } from "../suppressions.js";
import { isLiteral, originOf, resolved } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  creatorOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type LibraryCall,
} from "../values/graph.js";

const example = (next: string) => `import { useEffect, useState } from "react";
export function Counter() {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setCount(${next}), 1000);
    return () => clearInterval(timer);
  }, []);\n}`;

export const staleClosure: Rule = {
  id: "stale-closure",
  severity: "warning",
  languages: ["javascript"],
  isHarmlessInTests: true,
  summary: "A callback that is kept across renders reads a prop or state missing from its hook's dependencies.",
  explanation: `The callback is an effect's timer or listener, a memoised function or value, or a closure given to
\`useRef\` or \`useState\`. Or a handler sets state, and its timer or listener reads the old value. Values computed from
props count too. A \`useCallback\` or \`useMemo\` with \`exhaustive-deps\` switched off is \`info\`.`,
  example: { extension: "js", bad: example("count + 1"), good: example("(last) => last + 1") },
  *check(files) {
    // Several hooks may reach one stale read.
    for (const file of files) yield* uniqueBy(file.allModelled.flatMap(reportsOf), ({ at }) => at);
  },
};

function reportsOf(site: LibraryCall): Report[] {
  const { keepsFirst, dependencies } = site.symbol.model;
  if (keepsFirst) return [...fromFirstRender(site)];
  return [...(dependencies === undefined ? pastUpdate(site) : pastDependencies(site))];
}

function* pastDependencies(hook: LibraryCall): Generator<Report> {
  const { file, call, symbol } = hook;
  const list = selectArguments(symbol.model.dependencies, call.arguments)[0]?.argument;
  const given = list && call.arguments[call.arguments.indexOf(list) - 1];
  const body = given && functionIn(file, given);
  if (!list || !body || !isLiteral(file, resolved(file, list).place)) return;
  const render = new Render(file, call.fn, resolved(file, list));
  const staleIn = (spans: readonly Span[]) =>
    usesOfCallback(file, spans, call.fn, render.listed).filter((use) => render.goesStale(use));
  const kept = keptBy(hook, body, render.listed).flatMap(({ keeper, spans, isBrief }) =>
    staleIn(spans).flatMap((stale) =>
      isBrief && !callsProp(file, stale) && !render.isState(file.slotOf(stale.place)) ? [] : { keeper, stale },
    ),
  );
  // With an empty dependency list, a cleanup sees only the initial state. A handle kept in state is always one render
  // behind.
  const isCancelled = (use: Use) => file.hasEffect(file.callTaking(use) ?? call, "cancels");
  const initial = staleIn(symbol.model.mounts ? cleanupsOf(body).map(({ fact }) => fact) : [])
    .filter((stale) => render.isState(file.slotOf(stale.place)) && (render.listed.size === 0 || isCancelled(stale)))
    .map((stale) => ({ keeper: undefined, stale }));
  const nameOf = ({ place }: Use) => file.spell(render.listed.has(file.slotOf(place)) ? place : file.slotOf(place));
  const missing = uniqueBy([...kept, ...initial], ({ stale }) => nameOf(stale));
  // One fix covers all the reads in one function of the component.
  const readerOf = ({ fn }: Use) => file.closuresIn(call.fn).find((each) => encloses(each, file.function(fn)));
  for (const [first, ...others] of groupBy(missing, ({ stale }) => readerOf(stale)).values()) {
    if (!first) continue;
    const { keeper, stale } = first;
    const what = [first, ...others].map((each) => nameOf(each.stale)).join(", ");
    const lacked = others.length > 0 ? "them" : what;
    yield {
      ...keptAt(file, stale, keeper, `${what} of the render that made it, since the dependencies lack ${lacked}`),
      advice: "List it as a dependency, or read it from a ref.",
      isDoubtful: !symbol.model.mounts && waivesDependencies(hook),
      subject: body,
    };
  }
}

/** Finds a handler's timer or listener that reads state which the handler sets before the callback runs. */
function* pastUpdate(start: LibraryCall): Generator<Report> {
  const { file, call, symbol } = start;
  const [fn, repeats] = [callerOf(start), runsRepeatedly(start)];
  const given = repeats || isTimer(start) ? callbackArguments(symbol.model, call.arguments)[0]?.argument : undefined;
  if (!given || symbol.model.fresh || isAssumed(symbol)) return;
  const around: FunctionValue[] = [];
  for (let each: FunctionValue | undefined = fn; each; each = creatorOf(each)) around.push(each);
  const depth = around.findIndex(isRender);
  const [handler, component] = [around[depth - 1], around[depth]];
  // An effect runs again for its dependencies, which `pastDependencies` checks.
  if (!handler || !component || around.some((each) => isHook(each, "mounts"))) return;
  const render = new Render(file, component.id, { start: 0, end: 0 });
  const readBy = (each: CallFact) =>
    each.arguments.flatMap((argument) => file.usesIn(argument).map(({ place }) => place));
  // A callback that passes the new value on knows that the state lags behind.
  const passed = file.callsIn(given).flatMap(readBy);
  const earlier = file
    .within(fn.id, "calls")
    .filter((each) => comesAfter(fn, each, call) && !readBy(each).some((place) => passed.includes(place)));
  const updates = repeats ? file.callsIn(handler.fact) : earlier;
  const isSet = ({ place }: Use) => updates.some((each) => render.sets(each, file.slotOf(place)));
  const stale = usesOfCallback(file, [given], component.id, render.listed).find(isSet);
  if (!stale) return;
  const what = `${file.spell(file.slotOf(stale.place))} of the render that made it, and misses the update`;
  const advice = "Pass it the new value, or read it from a ref.";
  yield { ...keptAt(file, stale, start, what), advice, subject: callbackOf(start) };
}

/** Code with no keeper is an effect's cleanup. */
function keptAt(file: FlowFile, stale: Use, keeper: CallSite | undefined, what: string): Report {
  const name = keeper && describeStart(keeper);
  const links =
    keeper && !isIn(keeper.call, stale) ? [{ file, at: keeper.call.nameAt, step: `kept by ${name}` }] : undefined;
  return { file, at: stale.start, problem: `the ${name ? `callback of ${name}` : "cleanup"} keeps the ${what}`, links };
}

function callsProp(file: FlowFile, { kind, place }: Use): boolean {
  return kind === "call" && pathOf(file.flow, place).fields.every((field) => file.looksLike("handlers", field));
}

/** Finds a ref or state that is initialised with a closure and never updated. */
function* fromFirstRender(hook: LibraryCall): Generator<Report> {
  const { file, call, symbol } = hook;
  const [given] = call.arguments;
  const holder = file.movesOfResult(call)[0]?.to;
  // The ref is written, or is passed to code that may write it.
  const isRenewed =
    holder === undefined
      ? file.within(call.fn, "moves").filter(({ from }) => file.slotOf(from) === call.results[0]).length > 1
      : file.usesOf(holder).some(({ kind, place }) => kind === "write" || place === holder);
  if (!given || isRenewed) return;
  const [body, origin] = [functionIn(file, given), given.place === undefined ? undefined : originOf(file, given.place)];
  const laterCall = file.callsOn(holder ?? -1).find(({ fn }) => fn !== call.fn);
  // Reading the ref at once, as in `useRef(onSave).current`, asks for the first value on purpose.
  const isHandler =
    holder !== undefined &&
    !symbol.model.stateful &&
    origin !== undefined &&
    file.looksLike("handlers", file.place(origin).name);
  const isInitialiser = body && symbol.model.stateful && file.isFunctionLiteral(origin ?? call.callee);
  const spans = body
    ? isInitialiser
      ? keptByMemo(body)
      : keptIn(file, resolved(file, given))
    : laterCall || isHandler
      ? [given]
      : [];
  const render = new Render(file, call.fn, { start: 0, end: 0 });
  const stale = usesOfCallback(file, spans, call.fn, render.listed).find((use) => render.goesStale(use));
  if (!stale) return;
  yield {
    file,
    at: stale.start,
    problem: `${calleeName(hook)} keeps the ${file.spell(file.slotOf(stale.place))} of the first render, and is never given a later one`,
    advice: "Keep the latest in a ref that each render updates.",
    subject: body,
    links: laterCall && [{ file, at: laterCall.nameAt, step: `called as ${file.spell(laterCall.callee)}` }],
  };
}
