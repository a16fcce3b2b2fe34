// The removals of one file's listeners, and those among them that miss.
import { groupBy } from "../../model/collections.js";
import type { Teardown } from "../summaries/teardown.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import type { LibraryCall } from "../values/graph.js";
import {
  emitterOf,
  eventOf,
  isFresh,
  isOnGlobal,
  listenerOf,
  removes,
  removesKeptCopy,
  resourceOf,
  spelledEventOf,
} from "./listeners.js";
import { callbackOf, cancelsItself } from "./starts.js";

/** Code that replaces a listener of someone else's removes that one first. */
function takesAnothersAway({ call, subjects }: LibraryCall, start: LibraryCall): boolean {
  const isUnknown = subjects.every(({ values }) => values.length === 0);
  return isUnknown && call.fn === start.call.fn && call.end <= start.call.start;
}

const siblingKeyOf = (start: LibraryCall) => `${start.call.fn} ${resourceOf(start, false)}`;

export class Removals {
  private readonly listeners: Map<string, LibraryCall[]>;
  private readonly all: LibraryCall[];
  private readonly removals: Map<string, LibraryCall[]>;
  #byEventAndListener?: Map<string, LibraryCall[]>;
  #siblings?: Map<string, LibraryCall[]>;
  #removedSiblings?: Map<string, LibraryCall[]>;

  constructor(
    private readonly file: FlowFile,
    private readonly teardown: Teardown,
    private readonly starts: readonly LibraryCall[],
  ) {
    this.listeners = groupBy(starts, (start) => resourceOf(start));
    this.all = file.allModelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    this.removals = groupBy(this.all, (removal) => resourceOf(removal));
  }

  /** Those that take a listener away, by how they are spelled. */
  of(start: LibraryCall): LibraryCall[] {
    const removals = [true, false].flatMap((withEvent) => this.removals.get(resourceOf(start, withEvent)) ?? []);
    const isForRival = (removal: LibraryCall) =>
      listenerOf(removal) !== listenerOf(start) &&
      (this.listeners.get(resourceOf(start)) ?? []).some((rival) => listenerOf(rival) === listenerOf(removal));
    return [
      ...removals.filter((each) => removes(each, start) && !isForRival(each)),
      ...removesKeptCopy(this.all, start),
    ];
  }

  /** A removal for the listener's receiver and event that takes away no listener at all. */
  idleRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const rivals = this.listeners.get(resourceOf(start)) ?? [];
    const isIdle = (removal: LibraryCall) =>
      !rivals.some((each) => removes(removal, each)) &&
      !takesAnothersAway(removal, start) &&
      !this.isForNamesake(removal);
    const idle = this.removals.get(resourceOf(start))?.find(isIdle) ?? this.eventlessRemovalFor(start);
    // What `bind` gives equals no other function, however the receiver is spelled.
    const isTwin = (removal: LibraryCall) =>
      (isFresh(removal) || callbackOf(start) !== undefined) &&
      eventOf(removal) === eventOf(start) &&
      callbackOf(removal) === callbackOf(start);
    return idle ?? (isFresh(start) ? this.all.find(isTwin) : undefined);
  }

  /** The same emitter may have had another name where that listener was added. */
  private isForNamesake(removal: LibraryCall): boolean {
    const keyOf = (site: LibraryCall) => `${spelledEventOf(site)}\0${listenerOf(site)}`;
    this.#byEventAndListener ??= groupBy(this.starts, keyOf);
    const added = isFresh(removal) ? [] : (this.#byEventAndListener.get(keyOf(removal)) ?? []);
    return added.some((each) => resourceOf(each) !== resourceOf(removal));
  }

  /** As in `removeEventListener(listener)`, which takes the listener for the event. */
  private eventlessRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const misread = this.removals.get(`${resourceOf(start, false)}${listenerOf(start)}`);
    return misread?.find(({ call, symbol }) => call.arguments.length === 1 && symbol.model.captureFlag !== undefined);
  }

  /** Whether most other listeners that the same function puts on the same receiver are removed somewhere. */
  isOddOneOut(start: LibraryCall): boolean {
    const repeating = () => this.starts.filter(({ symbol }) => symbol.model.repeats);
    this.#removedSiblings ??= groupBy(
      repeating().filter(
        (each) => this.removals.has(resourceOf(each)) || this.teardown.cancellationsOf(each).length > 0,
      ),
      siblingKeyOf,
    );
    this.#siblings ??= groupBy(repeating(), siblingKeyOf);
    const [removed = [], all = []] = [this.#removedSiblings, this.#siblings].map((groups) =>
      groups.get(siblingKeyOf(start)),
    );
    return !removed.includes(start) && removed.length >= 2 && removed.length * 2 >= all.length;
  }

  /** A removal of this very listener from another receiver or event, where there is none from its own. */
  strayRemovalFor(start: LibraryCall): LibraryCall | undefined {
    const { file } = this;
    const removals = this.teardown.cancellationsOf(start).filter((each) => each.call.arguments.length > 1);
    const owner = file.place(emitterOf(start) ?? start.call.callee).base;
    const isCertainlyElsewhere = (removal: LibraryCall) => {
      if (removal.file !== file) return false;
      const [event, other] = [start, removal].map(eventOf);
      const receiver = emitterOf(removal);
      if (resourceOf(removal) === resourceOf(start) || !event || !other) return false;
      if (receiver === emitterOf(start) || (isOnGlobal(start) && isOnGlobal(removal))) return true;
      // A function that puts listeners on both tells them apart.
      if (this.starts.some((each) => each.call.fn === start.call.fn && emitterOf(each) === receiver)) return true;
      return (
        owner !== undefined &&
        receiver !== undefined &&
        (receiver === owner || file.movesInto(receiver).some(({ from }) => from === owner))
      );
    };
    // Where other paths remove it, one that names only a wrong event still leaves it.
    const isOnlyOneOnItsPath = (removal: LibraryCall) =>
      removal.file === file &&
      resourceOf(removal, false) === resourceOf(start, false) &&
      listenerOf(removal) === listenerOf(start) &&
      [removal, start].every(
        (site) => eventOf(site) !== undefined || file.follows("constantNames", spelledEventOf(site)),
      ) &&
      !removals.some((other) => other !== removal && callerOf(other) === callerOf(removal));
    if (cancelsItself(start)) return undefined;
    const strays = removals.every(isCertainlyElsewhere) ? removals : removals.filter(isOnlyOneOnItsPath);
    return strays.find((removal) => !this.listeners.has(resourceOf(removal)));
  }
}
