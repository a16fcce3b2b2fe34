// When an interval or a listener should stop, where the code around it shows that.
import { covers } from "../../model/lines.js";
import { type PlaceId, pathOf, spell } from "../../syntax/flow-facts.js";
import { withCallees } from "../summaries/call-graph.js";
import { awaitedExecutorAround } from "../summaries/timing.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { FunctionValue, LibraryCall } from "../values/graph.js";
import { isRender, outlastsHook } from "./components.js";
import { kindOfSlot } from "./escape.js";
import { emitterOf, eventOf, isOnce, isOnGlobal } from "./listeners.js";
import type { Owner, Owners } from "./owners.js";
import type { Repeaters } from "./repeaters.js";
import { isInterval } from "./starts.js";

export class DueEnds {
  /** What the mount hooks run, at once or when a promise of theirs is done. */
  private readonly mounting: Set<FunctionValue>;

  constructor(
    file: FlowFile,
    private readonly owners: Owners,
    private readonly repeaters: Repeaters,
  ) {
    const hooks = owners.mountHooks;
    const continuesHook = ({ incoming, fact }: FunctionValue) =>
      incoming.some(({ symbol }) => symbol?.model.effect === "continues") &&
      hooks.some((hook) => covers(hook.fact, fact));
    this.mounting = withCallees([...hooks, ...file.functions.filter(continuesHook)]);
  }

  of(start: LibraryCall): string | undefined {
    const fn = callerOf(start);
    const owner = this.owners.of(fn);
    const isAwaited = awaitedExecutorAround(fn) !== undefined;
    if (this.mounting.has(fn) && !isAwaited && (isInterval(start) || outlastsHook(start, this.owners.mountHooks)))
      return "after the effect has ended";
    const isShared = isInterval(start) || isOnGlobal(start);
    // A component's handler that waits for one event is soon done.
    if (owner?.isComponent && !isRender(fn) && (isAwaited || isOnce(start))) return undefined;
    if (isShared && owner?.isComponent) return "after its component is gone";
    const isOwnersToStop = isShared
      ? owner || (!isInterval(start) && this.repeaters.removals.isOddOneOut(start))
      : (owner && isOnLent(start, owner)) ||
        (eventOf(start) !== "error" && isNamedMember(start) && this.repeaters.removals.isOddOneOut(start));
    return isOwnersToStop ? "after its owner is disposed of" : undefined;
  }
}

/** A listener that is kept in a member is there to be removed. */
function isNamedMember({ file, call }: LibraryCall): boolean {
  const listener = call.arguments[1]?.place;
  return listener !== undefined && kindOfSlot(file, listener) === "self";
}

/** The object listens to something that its maker gave it, and does nothing to that when it goes but take off other listeners. */
function isOnLent(start: LibraryCall, { endings }: Owner): boolean {
  const { file } = start;
  const emitter = emitterOf(start);
  if (emitter === undefined || pathOf(file.flow, emitter).fields.length > 1) return false;
  // What can be started again after its `stop` is only paused by that.
  const [ending] = endings;
  const canRestart =
    ending?.file.unitOf(ending.id)?.name === "stop" &&
    file.facts.units.some(({ name, role }) => role === "method" && name === "start");
  if (canRestart && file.unitOf(start.call.fn)?.isConstructor) return false;
  const isGiven = (place: PlaceId) => {
    const { kind, owner } = file.place(place);
    return kind === "parameter" && file.unitOf(owner)?.isConstructor === true;
  };
  const aliases = [emitter, ...file.movesOutOf(emitter).map(({ to }) => to)].map((place) => spell(file.flow, place));
  const atEnd = [...endings]
    .flatMap((fn) => (fn.file === file ? file.within(fn.id, "calls") : []))
    .filter(({ callee }) => aliases.includes(spell(file.flow, file.place(callee).base ?? callee)));
  const onlyRemoves = atEnd.every((call) => call.arguments.length > 1 && file.cancels(call));
  return onlyRemoves && (isGiven(emitter) || file.movesInto(emitter).some(({ from }) => isGiven(from)));
}
