import type { LibrarySymbol } from "../../languages/library.js";
import { uniqueBy } from "../../model/collections.js";
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import { calleeName, type Link } from "../retention/chain.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, Invocation, Value } from "../values/graph.js";
import { keepingCalls } from "./escape.js";
import type { Hazard, Rule } from "./rule.js";
import { cancelsItself } from "./starts.js";

/** A result that a model says must be kept, such as a task or a cancel function, is dropped. The model names the rule. */
export const droppedResult: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    const direct = file.allModelled.filter((each) => !cancelsItself(each) && losesResult(file, each));
    for (const drop of [...direct, ...throughWrappers(file), ...asCallbacks(file)]) yield* hazardOf(file, drop);
  }
};

interface Drop {
  call: CallFact;
  /** What gives the result. */
  symbol: LibrarySymbol;
  links?: Link[];
}

function* hazardOf(file: FlowFile, { call, symbol, links }: Drop): Generator<Hazard> {
  if (!symbol.model.mustKeep) return;
  const { rule, severity = "warning", problem, advice } = symbol.model.mustKeep;
  // A local keeps a task alive for as long as its function goes on waiting.
  const isHeld = call.usage === "used" && file.within(call.fn, "awaits").some(({ start }) => start > call.end);
  yield {
    rule,
    severity: isHeld ? "info" : severity,
    file,
    at: call.nameAt,
    problem: `${calleeName({ file, call })} ${problem}`,
    advice,
    subject: file.function(call.fn),
    links,
  };
}

function losesResult(file: FlowFile, { call, symbol }: Drop): boolean {
  return (
    symbol.model.mustKeep !== undefined &&
    fitsReceiver(file, { call, symbol }) &&
    isDropped(file, call, symbol.model.mustKeep.result ?? 0)
  );
}

function fitsReceiver(file: FlowFile, { call, symbol }: Drop): boolean {
  const { name } = file.place(file.place(call.callee).base ?? call.callee);
  return new RegExp(symbol.model.mustKeep?.receiver ?? "").test(name);
}

/** The calls of functions that return such a result without keeping it themselves. */
function throughWrappers(file: FlowFile): Drop[] {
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
      .filter((maker) => fitsReceiver(home, maker))
      .filter(
        ({ symbol, handle }) => symbol.model.mustKeep && handle && home.cell(result).holds(handle) && !isKept(handle),
      )
      .map((maker) => {
        const links: Link[] = [{ file: home, at: maker.call.nameAt, step: `made by ${calleeName(maker)}` }];
        return { call, symbol: maker.symbol, links };
      });
  });
}

/** Discarded, returned to a library that discards it, or put only into a local that nothing needs. */
function isDropped(file: FlowFile, call: CallFact, index: number): boolean {
  // A method such as `add_done_callback` makes the task hold something, and nothing hold the task.
  const keepsNothing = (each: CallFact) =>
    each.usage === "discarded" && file.modelsOf(each).some(({ effect = "continues" }) => effect === "continues");
  const isUnread = (holder: PlaceId) => {
    const { name, kind, owner } = file.place(holder);
    const reads = file.usesOf(holder).filter((use) => use.kind !== "write" || use.place !== holder);
    const isIdle =
      file.movesOutOf(holder).length === 0 && reads.length === file.callsOn(holder).filter(keepsNothing).length;
    return name === "_" || (kind === "local" && owner === call.fn && isIdle);
  };
  if (call.usage === "returned" && index === 0) return isOnlyCalledBack(file.function(call.fn));
  const result = call.results[index] ?? -1;
  const holders = file.movesOutOf(result).map(({ to }) => to);
  return (
    call.usage === "discarded" ||
    file.callsOn(result).some(keepsNothing) ||
    (holders.length > 0 && holders.every(isUnread))
  );
}

function isOnlyCalledBack(fn: FunctionValue): boolean {
  const { incoming } = fn;
  const ignoresResult = ({ symbol }: Invocation) => ["schedules", "registers"].includes(symbol?.model.effect ?? "");
  return incoming.length > 0 ? incoming.every(ignoresResult) : keepingCalls(fn).length > 0;
}

/** A timer or an event is given the library's function itself, as in `call_soon(create_task, work())`. */
function asCallbacks(file: FlowFile): Drop[] {
  return file.allModelled
    .filter(({ symbol }) => symbol.model.effect === "schedules" || symbol.model.effect === "registers")
    .flatMap(({ call, subjects }) =>
      subjects.flatMap(({ values }) =>
        values.flatMap((value) => (value.kind === "library" ? { call, symbol: value.symbol } : [])),
      ),
    );
}
