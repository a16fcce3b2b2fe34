// Escape analysis for C and C++: how a lambda or thread outlives the function that creates it.
import type { CallFact, PlaceId } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { isIn } from "../paths/regions.js";
import { findAfter } from "../paths/search.js";
import type { Link } from "../retention/chain.js";
import { isWait, isWaitedFor } from "../summaries/timing.js";
import { calleePathOf, callsInto } from "../values/definitions.js";
import { calleeName, type FlowFile, type FunctionValue, type LibraryCall } from "../values/graph.js";
import { sinksOfResult, usageOf } from "../values/sinks.js";
import { closureOf, keepingCalls, lateStarts, linksTo, seemsToKeep, takersOf } from "./closures.js";
import { holdersOf } from "./holders.js";

interface Escape {
  how: string;
  /** Nothing suggests that the closure finishes before its function returns. */
  isCertain: boolean;
  /** The closure is passed to something that runs it on another stack. */
  isStarted?: boolean;
  links?: Link[];
}

export function escapeOf(analysis: Analysis, fn: FunctionValue): Escape | undefined {
  const closure = closureOf(fn);
  const { file, home, event } = closure;
  const takers = takersOf(closure);
  const isFollowedBy = (test: (call: CallFact) => boolean) =>
    findAfter(
      home,
      takers[0] ?? event,
      (node) => node.kind === "call" && !isIn(node.event, event) && test(node.event),
    ) !== undefined;
  if (findAfter(home, event, (node) => node.kind === "call" && isWait(file, node.event))) return undefined;
  // A later call in the function may run the closure, or wait for it.
  const isLast = !isFollowedBy(
    (call) =>
      !file.isTrivial(call.callee) &&
      !file.modelsOf(call).some(({ effect = "calls" }) => effect !== "calls") &&
      !seemsToKeep(file, call),
  );
  const starts = [...lateStarts(fn), ...analysis.retentionOf(fn).map(({ start }) => start)];
  const start = starts.find((each) => each.file.modelled(each.call).some(outlivesCaller));
  if (start) {
    const effect = start.call.fn === home.id ? start.symbol?.model.effect : undefined;
    const isDriven = isFollowedBy((call) => file.looksLike("drivers", calleeName({ file, call })));
    const isCertain = isLast || effect === "spawns" || (effect === "registers" && !isDriven);
    return {
      how: `is started by ${calleeName(start)}`,
      isCertain,
      isStarted: true,
      links: linksTo(analysis, fn, start),
    };
  }
  const holders = holdersOf(home, [closure.value]);
  if (holders.some(({ place, by }) => !by && home.fact.results.includes(place)))
    return { how: "is returned", isCertain: true };
  const pool = takers.find((call) => !file.isResolved(call) && isOfPool(file, call) && outlastsCall(file, call));
  const keeper = pool ?? keepingCalls(closure).find((call) => outlastsCall(file, call));
  if (keeper) return { how: `is kept by ${calleeName({ file, call: keeper })}`, isCertain: isLast, isStarted: true };
  const { place, by } = holders.find((each) => isOutside(file, each.place) || isStaticLocal(file, each.place)) ?? {};
  if (place !== undefined) {
    const how = by ? `is kept by ${calleeName({ file, call: by })}` : `is kept in ${file.spell(place)}`;
    return { how, isCertain: isLast || isStaticLocal(file, place) };
  }
  const maker = takers.find((call) => escapesInResult(file, call));
  return maker && { how: `is kept by what ${calleeName({ file, call: maker })} gives`, isCertain: isLast };
}

const outlastsCall = (file: FlowFile, { callee }: CallFact) =>
  isOutside(file, callee) || file.producerOf(file.slotOf(callee)) !== undefined;

/** Whether a call is on a thread pool, judged by the names in its receiver: `Pool::shared().add(job)`. */
function isOfPool(file: FlowFile, call: CallFact): boolean {
  const owner = file.place(file.producerOf(file.slotOf(call.callee))?.callee ?? call.callee).base;
  const names = [
    calleePathOf(file, call),
    `${owner === undefined ? "" : file.spell(owner)}.${calleeName({ file, call })}`,
  ];
  return [file.spell(call.callee), ...names].some((name) => file.looksLike("keepers", name));
}

const makesObject = (file: FlowFile, call: CallFact) =>
  call.constructs || file.looksLike("factories", calleeName({ file, call }));

/** Whether a call's result escapes: as an object stored outside the function, or as returned unfinished work. */
function escapesInResult(file: FlowFile, call: CallFact): boolean {
  if (file.isResolved(call) || file.modelSays(call, "effect")) return false;
  if (usageOf({ file, call }) === "returned") return file.looksLike("pendingResults", file.unitOf(call.fn)?.signature);
  return makesObject(file, call) && file.movesOfResult(call).some(({ to }) => isOutside(file, to));
}

function isStaticLocal(file: FlowFile, place: PlaceId): boolean {
  const { kind, outlivesFunction, reference } = file.place(place);
  return kind === "local" && outlivesFunction === true && !reference;
}

function isOutside(file: FlowFile, place: PlaceId): boolean {
  const slot = file.slotOf(place);
  const { kind, outlivesFunction = false } = file.place(slot);
  if (kind === "local") return place !== slot && (outlivesFunction || isSharedPointer(file, slot));
  return ["self", "module", "global"].includes(kind) || (kind === "parameter" && (outlivesFunction || place !== slot));
}

/** Whether a local points to a call's result, and is not that result's only owner. */
function isSharedPointer(file: FlowFile, slot: PlaceId): boolean {
  const [maker] = file.place(slot).isPointer ? callsInto(file, slot) : [];
  const isHandedOn = file.usesOf(slot).some((use) => use.place === slot && use.kind === "read");
  return maker !== undefined && (isHandedOn || !makesObject(file, maker));
}

/** Whether the work that a call starts can continue after the calling function has returned. */
export function outlivesCaller(start: LibraryCall): boolean {
  const { file, symbol, handle } = start;
  if (!handle || isWaitedFor(start)) return false;
  const handleEscapes = sinksOfResult(start).some(({ kind, event }) => {
    if (kind === "return" || kind === "store") return kind === "return" || isOutside(file, event.to);
    if (kind === "receiver") return file.modelSays(event, "detaches");
    return kind === "argument" && file.hasEffect(event, "stores") && isOutside(file, event.callee);
  });
  return handleEscapes || !symbol.model.endsWithHandle;
}
