import type { Use } from "../../syntax/flow-facts.js";
import type { Teardown } from "../summaries/teardown.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { CallSite, FunctionValue, LibraryCall } from "../values/graph.js";
import { isNoCleanup } from "./components.js";
import { Handles } from "./handles.js";
import { eventOf, isFresh, isManaged, isSamePhase, takesResultOf } from "./listeners.js";
import type { Owner } from "./owners.js";
import { Removals } from "./removals.js";
import { callbackOf, cancelsItself } from "./starts.js";

const isOnlyRunBy = ({ incoming }: FunctionValue, { call }: CallSite) =>
  incoming.length > 0 && incoming.every((each) => each.call === call);

/** The intervals and listeners that one file starts, and what may stop them. */
export class Repeaters {
  readonly starts: LibraryCall[];
  /** The listeners for one event only. */
  readonly waiting: LibraryCall[];
  readonly removals: Removals;
  private readonly handles: Handles;

  constructor(
    private readonly file: FlowFile,
    private readonly teardown: Teardown,
  ) {
    this.starts = file.allModelled.filter(({ symbol }) => symbol.model.repeats && !symbol.model.mustKeep);
    this.waiting = file.allModelled.filter(({ symbol }) => symbol.model.once);
    this.removals = new Removals(file, teardown, [...this.starts, ...this.waiting]);
    this.handles = new Handles(file, teardown);
  }

  /** Whether nothing can ever stop what the call starts. A handle that goes where it cannot be followed may. */
  isNeverStopped(start: LibraryCall): boolean {
    const { symbol } = start;
    if (cancelsItself(start) || isManaged(start)) return false;
    const isForOtherEvent = (removal: LibraryCall) =>
      removal.call.arguments.length > 1 && eventOf(removal) && eventOf(start) && eventOf(removal) !== eventOf(start);
    const isMisnamed = (removal: LibraryCall) => symbol.model.cancelledBy && takesResultOf(removal, start);
    // To take itself off once the signal has fired is no more than `once` does.
    const comesTooLate = (removal: LibraryCall) =>
      isNoCleanup(removal) || (symbol.model.when !== undefined && isOnlyRunBy(callerOf(removal), start));
    const isCancelled = this.teardown
      .cancellationsOf(start)
      .some(
        (removal) =>
          !isForOtherEvent(removal) && !isMisnamed(removal) && !comesTooLate(removal) && isSamePhase(removal, start),
      );
    if (symbol.model.effect !== "registers")
      return !isCancelled && !this.handles.escapes(start) && this.handles.cancellationsByFieldName(start).length === 0;
    if (this.handles.mayUnsubscribe(start) || this.removals.of(start).some((each) => !comesTooLate(each))) return false;
    return isFresh(start) || !isCancelled;
  }

  /** Whether a timer is left running when its owner goes, whatever else may cancel it. */
  outlasts(start: LibraryCall, { endings }: Owner): boolean {
    if (this.handles.escapes(start)) return false;
    const cancellations = [...this.teardown.cancellationsOf(start), ...this.handles.cancellationsByFieldName(start)];
    const touchesHandle = ({ file, id }: FunctionValue) =>
      file.within(id, "uses").some(({ place }) => start.handle && file.valuesOf(place).includes(start.handle));
    // A cleanup may also raise a flag on which the timer stops itself.
    const flags = [...endings].flatMap(({ file, id }) =>
      file === this.file ? file.within(id, "uses").filter(({ kind }) => kind === "write") : [],
    );
    const callback = callbackOf(start);
    const heeds = ({ place }: Use) =>
      callback?.file === this.file && this.file.usesIn(callback.fact).some((use) => use.place === place);
    // One that its own function clears further down is the time limit of that function's work.
    const limitsWork = ({ call }: LibraryCall) => call.fn === start.call.fn && call.start >= start.call.end;
    return (
      !cancellations.some((each) => endings.has(callerOf(each)) || limitsWork(each)) &&
      ![...endings].some(touchesHandle) &&
      !flags.some(heeds)
    );
  }
}
