// Finds dropped results that a model says must be kept, such as a task or a cancel function.
import type { LibrarySymbol } from "../../languages/library.js";
import { remember, uniqueBy } from "../../model/collections.js";
import type { Analysis } from "../analysis.js";
import type { Node } from "../paths/control-flow.js";
import { lineOfExit, unmetAt } from "../paths/obligation.js";
import { findAfter } from "../paths/search.js";
import type { Report } from "../rule.js";
import { Summary } from "../summaries/summary.js";
import { isLiteral, originOf } from "../values/definitions.js";
import {
  type CallSite,
  calleeName,
  callerOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  type LibraryCall,
} from "../values/graph.js";
import { type Sink, sinksOf } from "../values/sinks.js";
import { closureOf, keepingCalls } from "./closures.js";
import { cancelsItself } from "./listeners.js";
import { hasReached } from "./packages.js";

interface Dropped {
  id: string;
  fixedIn?: readonly string[];
  report: Report;
}

const known = new WeakMap<FlowFile, Dropped[]>();

/** The reports of one rule. */
export const droppedUnder = (id: string, files: readonly FlowFile[], { program }: Analysis): Report[] =>
  files
    .flatMap(droppedResults)
    .filter((each) => each.id === id && (!each.fixedIn || !hasReached(program.linksOf(each.report.file), each.fixedIn)))
    .map(({ report }) => report);

export function droppedResults(file: FlowFile): Dropped[] {
  return remember(known, file, () => [...direct(file), ...throughWrappers(file), ...asCallbacks(file)]);
}

function reportOf(site: CallSite, { model: { mustKeep, fixedIn } }: LibrarySymbol, details: Partial<Report> = {}) {
  if (!mustKeep) return [];
  const { file, call } = site;
  const { rule: id, severity, advice } = mustKeep;
  const problem = `${calleeName(site)} ${details.problem ?? mustKeep.problem}`;
  const isDoubtful = details.isDoubtful || severity === "info";
  return [
    {
      id,
      fixedIn,
      report: { file, at: call.nameAt, advice, subject: callerOf(site), ...details, problem, isDoubtful },
    },
  ];
}

function mustBeKept({ file, call, symbol }: LibraryCall): boolean {
  const { mustKeep } = symbol.model;
  const { name } = file.place(file.place(call.callee).base ?? call.callee);
  return mustKeep !== undefined && new RegExp(mustKeep.receiver ?? "").test(name);
}

/**
 * Whether a sink keeps the result. `task.add_done_callback(f)` does not: the task holds `f`, but nothing holds the
 * task.
 */
function keeps(file: FlowFile, sink: Sink): boolean {
  if (sink.kind === "store") return file.place(sink.event.to).name !== "_";
  if (sink.kind !== "receiver" || sink.event.usage !== "discarded") return true;
  return !file.modelsOf(sink.event).some(({ effect = "continues" }) => effect === "continues");
}

function onlyUses(file: FlowFile, { kind, event, place }: Sink, stopMethod: string): boolean {
  const member = kind === "read" ? event.place : kind === "receiver" ? event.callee : place;
  return member !== place && file.place(member).name !== stopMethod;
}

/** Whether a `return` can follow the sink. A loop over an endless source, such as a ticker, has no other exit. */
const canReturnAfter = (file: FlowFile, { event }: Sink) =>
  findAfter(file.function(event.fn), event, (node) => node.kind === "jump" && node.event.kind === "return") !==
  undefined;

function direct(file: FlowFile) {
  return file.allModelled
    .filter((each) => mustBeKept(each) && !cancelsItself(each))
    .flatMap((site) => {
      const { call, symbol } = site;
      const fn = callerOf(site);
      const index = symbol.model.mustKeep?.result ?? 0;
      const result = call.results[index];
      const all = sinksOf(file, result);
      const { endedBy } = symbol.model.mustKeep ?? {};
      const sinks = all.filter((sink) => keeps(file, sink) && !(endedBy && onlyUses(file, sink, endedBy)));
      // A result that is used forever, as in `for range ticker.C`, need not be stopped.
      if (endedBy && sinks.length === 0)
        return all.some((sink) => canReturnAfter(file, sink)) ? reportOf(site, symbol) : [];
      if (sinks.length === 0) {
        const holders = file.movesOutOf(result ?? -1).filter(({ kind }) => kind === "assign");
        if (call.usage !== "discarded" && all.length + holders.length === 0) return [];
        // A local keeps a task alive while its function is awaiting.
        const isHeld = index === 0 && holders.length > 0 && findAfter(fn, call, ({ kind }) => kind === "await");
        return reportOf(site, symbol, { isDoubtful: Boolean(isHeld) });
      }
      if (index === 0 && !endedBy) {
        // A helper that watches a task's end itself is made for callers that drop it. Known ones are judged there.
        const isWatched =
          fn.incoming.length === 0 && all.some((sink) => sink.kind === "receiver" && !keeps(file, sink));
        const isLost = sinks.every(({ kind }) => kind === "return") && (isWatched || isResultIgnored(fn));
        return isLost ? reportOf(site, symbol) : [];
      }
      const exit = skippedAt(site, sinks);
      const problem = `gives ${endedBy ? `a result whose ${endedBy}` : "a cancel function that"} is not called on the way to line ${exit && lineOfExit(fn, exit)}`;
      return exit ? reportOf(site, symbol, { problem }) : [];
    });
}

/** An exit that some path reaches without using the result that must be called, such as a cancel function. */
function skippedAt(site: CallSite, sinks: readonly Sink[]): Node | undefined {
  const { file, call } = site;
  const fn = callerOf(site);
  const holders = sinks.map(({ place }) => place);
  const capturers = sinks.flatMap(({ event }) => (event.fn === fn.id ? [] : file.function(event.fn)));
  // A variable declared earlier may already be captured by a closure or a deferred call.
  const isOlder = holders.some((place) => file.usesOf(place).some(({ kind }) => kind === "write"));
  if (isOlder && capturers.length > 0) return undefined;
  // A field of a new local object keeps the result only if the object is passed on.
  const uses = sinks.flatMap((sink) => {
    const object = sink.kind === "store" ? file.place(sink.event.to).base : undefined;
    const isNew = object !== undefined && file.place(object).owner === fn.id && isLiteral(file, originOf(file, object));
    return isNew ? sinksOf(file, object).filter(({ kind }) => kind !== "read") : sink;
  });
  const isLostAt = ({ kind, event }: Node) =>
    kind === "call" && event.results.some((result) => file.movesOutOf(result).some(({ to }) => holders.includes(to)));
  const isMetBy = (node: Node) =>
    uses.some(({ event }) => event === node.event) ||
    (node.kind === "closure" &&
      file.functionsIn(node.event).some((made) => capturers.some((each) => encloses(made, each))));
  return unmetAt(fn, { after: call, isMetBy, isLostAt, holders });
}

/** Whether a function is run by a timer or an emitter, or is passed to a call whose name suggests one. */
function isResultIgnored(fn: FunctionValue): boolean {
  const ignores = ({ symbol }: Invocation) =>
    symbol?.model.effect === "schedules" || symbol?.model.effect === "registers";
  return fn.incoming.length > 0 ? fn.incoming.every(ignores) : keepingCalls(closureOf(fn)).length > 0;
}

/** The must-keep call whose result a function returns without keeping it. */
const returnedMustKeep: Summary<LibraryCall> = new Summary((fn) => {
  const { file, id, fact } = fn;
  for (const call of fact.async || fact.results.length === 0 ? [] : file.within(id, "calls")) {
    const sinks = () => sinksOf(file, call.results[0]).filter((sink) => keeps(file, sink) && sink.kind !== "read");
    const own = file.modelled(call).find((each) => each.handle && mustBeKept(each));
    const [maker] = own
      ? [own]
      : file.invocationsAt(call).flatMap(({ symbol, target }) => (!symbol && returnedMustKeep.of(target)) || []);
    if (maker && sinks().length > 0 && sinks().every(({ kind }) => kind === "return")) return maker;
  }
  return undefined;
});

function throughWrappers(file: FlowFile) {
  const invocations = file.functions
    .flatMap(({ outgoing }) => outgoing)
    .filter((each) => !each.symbol && each.call.usage === "discarded");
  return uniqueBy(invocations, ({ call }) => call).flatMap((site) => {
    const maker = returnedMustKeep.of(site.target);
    const links = maker && [{ file: maker.file, at: maker.call.nameAt, step: `made by ${calleeName(maker)}` }];
    return maker ? reportOf(site, maker.symbol, { links }) : [];
  });
}

/** Finds the library function itself passed as a callback, as in `call_soon(create_task, work())`. */
function asCallbacks(file: FlowFile) {
  return file.allModelled
    .filter(({ call }) => file.hasEffect(call, "schedules", "registers"))
    .flatMap((site) =>
      site.subjects.flatMap(({ values }) =>
        values.flatMap((value) => (value.kind === "library" ? reportOf(site, value.symbol) : [])),
      ),
    );
}
