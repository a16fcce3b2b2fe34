// How a closure or a thread comes to outlive the function that makes it, where the language frees that function's locals.
import type { Span } from "../../model/lines.js";
import { type CallFact, type PlaceId, spell } from "../../syntax/flow-facts.js";
import type { Analysis } from "../analysis.js";
import { calleeName, type Link } from "../retention/chain.js";
import { isWaitedFor } from "../summaries/timing.js";
import type { FlowFile } from "../values/flow-file.js";
import type { FunctionValue, LibraryCall } from "../values/graph.js";
import { isCalledOn, keepingCalls, lateStarts, linksTo, seemsToKeep, storingCalls } from "./escape.js";

interface Escape {
  how: string;
  /** Nothing suggests that the closure is done with before its function returns. */
  isCertain: boolean;
  /** It is handed to something that runs it on another stack. */
  isStarted?: boolean;
  links?: Link[];
}

export const isWait = (file: FlowFile, call: CallFact) => file.modelsOf(call).some(({ effect }) => effect === "waits");

export function escapeOf(analysis: Analysis, closure: FunctionValue): Escape | undefined {
  const { file, fact } = closure;
  const creator = file.function(fact.parent);
  const calls = file.within(creator.id, "calls");
  const isAfter = ({ start }: Span) => start >= fact.end;
  if (calls.some((call) => isAfter(call) && isWait(file, call))) return undefined;

  const starts = [...lateStarts(closure), ...analysis.retentionOf(closure).map(({ start }) => start)];
  const start = starts.find((each) => each.file.modelled(each.call).some(outlivesCaller));
  // What the function calls afterwards may be what runs or waits for the closure.
  const pools = calls.filter((call) => isGiven(call, closure) && !file.isResolved(call) && isPool(file, call));
  const keepers = [...keepingCalls(closure), ...pools];
  const mayRunIt = (call: CallFact) =>
    isAfter(call) &&
    !file.follows("slightCalls", spell(file.flow, call.callee)) &&
    !file.modelsOf(call).some(({ effect }) => effect !== undefined && effect !== "calls") &&
    !seemsToKeep(file, call);
  const isLast = !calls.some(mayRunIt);
  if (start) {
    const isDriven = calls.some((call) => isAfter(call) && file.follows("drivingCalls", calleeName({ file, call })));
    const isCertain =
      isLast ||
      (start.call.fn === creator.id &&
        (start.symbol?.model.effect === "spawns" || (start.symbol?.model.effect === "registers" && !isDriven)));
    return {
      how: `is started by ${calleeName(start)}`,
      isCertain,
      isStarted: true,
      links: linksTo(analysis, closure, start),
    };
  }
  const moves = file.flow.moves.filter(({ fn, from }) => fn === creator.id && file.cell(from).holds(closure));
  if (moves.some(({ kind }) => kind === "return")) return { how: "is returned", isCertain: true };
  const lasting = moves.find(({ from, to }) => from === fact.value && isStaticLocal(file, to));
  if (lasting) return { how: `is kept in the static ${spell(file.flow, lasting.to)}`, isCertain: true };
  const stored = moves.find(({ kind, to }) => kind === "assign" && isOutside(file, to));
  const keeper = [...keepers, ...storingCalls(closure)].find(
    (call) => isOutside(file, call.callee) || isOnUnknownResult(file, call),
  );
  if (keeper) {
    const isStarted = keepers.includes(keeper);
    return { how: `is kept by ${calleeName({ file, call: keeper })}`, isCertain: isLast, isStarted };
  }
  if (stored) return { how: `is kept in ${spell(file.flow, stored.to)}`, isCertain: isLast };
  const maker = calls.find((call) => isGiven(call, closure) && leavesInResult(file, call));
  return maker && { how: `is kept by what ${calleeName({ file, call: maker })} gives`, isCertain: isLast };
}

const isGiven = ({ arguments: given }: CallFact, closure: FunctionValue) =>
  given.some(({ place }) => place !== undefined && closure.file.cell(place).holds(closure));

/** By the name of its receiver, or of what gave that: `Pool::shared().add(job)`. */
function isPool(file: FlowFile, { callee }: CallFact): boolean {
  const maker = file.producerOf(file.slotOf(callee));
  const owners = maker ? [maker.callee, file.place(maker.callee).base ?? maker.callee] : [];
  const method = spell(file.flow, callee);
  const names = [method, ...owners.map((owner) => `${spell(file.flow, owner)}.${method}`)];
  return names.some((name) => file.follows("keptArguments", name));
}

/** As in `fetch().then(next)`. */
const isOnUnknownResult = (file: FlowFile, { callee }: CallFact) => file.producerOf(file.slotOf(callee)) !== undefined;

/** The call makes an object that is kept outside, or work that the function returns while it is still going on. */
function leavesInResult(file: FlowFile, call: CallFact): boolean {
  if (file.isResolved(call) || file.modelsOf(call).some(({ effect }) => effect !== undefined)) return false;
  if (call.usage === "returned") return file.follows("pendingResults", file.unitOf(call.fn)?.signature);
  const makes = file.follows("makingCalls", file.textOf(call));
  return makes && file.movesOfResult(call).some(({ to }) => isOutside(file, to));
}

/** A local that outlives its function is static, unless it is a reference. */
function isStaticLocal(file: FlowFile, place: PlaceId): boolean {
  const { kind, at, outlivesFunction } = file.place(place);
  return kind === "local" && outlivesFunction === true && !file.code.before(at).endsWith("&");
}

function isOutside(file: FlowFile, place: PlaceId): boolean {
  const slot = file.slotOf(place);
  const { kind, outlivesFunction } = file.place(slot);
  if (kind === "local") return place !== slot && (outlivesFunction === true || isSharedPointer(file, slot));
  return (
    ["self", "module", "global"].includes(kind) ||
    (kind === "parameter" && (outlivesFunction === true || place !== slot))
  );
}

/** A local that points at what a call gave, and is not its only owner. */
function isSharedPointer(file: FlowFile, slot: PlaceId): boolean {
  const { name } = file.place(slot);
  const isFollowed = file.usesOf(slot).some((use) => file.textOf(use).startsWith(`${name}->`));
  const isHandedOn = file.usesOf(slot).some((use) => use.place === slot && use.kind === "read");
  const [maker] = file.movesInto(slot).flatMap(({ from }) => file.producerOf(from) ?? []);
  return maker !== undefined && isFollowed && (isHandedOn || !file.follows("makingCalls", file.textOf(maker)));
}

/** Whether what a call starts can go on after the calling function has returned. */
export function outlivesCaller({ file, call, symbol, handle }: LibraryCall): boolean {
  const caller = file.function(call.fn).fact;
  if (!handle || isWaitedFor({ file, call }, caller.end)) return false;
  if (!symbol.model.endsWithHandle) return true;
  const holdsHandle = (place: PlaceId | undefined) => place !== undefined && file.cell(place).holds(handle);
  const isLetGo = (each: CallFact) =>
    file
      .modelsOf(each)
      .some(({ detaches, effect }) =>
        detaches
          ? isCalledOn(file, each, handle)
          : effect === "stores" &&
            isOutside(file, each.callee) &&
            each.arguments.some(({ place }) => holdsHandle(place)),
      );
  return (
    file.within(call.fn, "calls").some(isLetGo) ||
    file.flow.moves.some(
      ({ fn, kind, from, to }) => fn === call.fn && holdsHandle(from) && (kind === "return" || isOutside(file, to)),
    )
  );
}
