// Matches a file's listener removals to its registrations, and finds the removals that miss.
import { groupBy } from "../../model/collections.js";
import { comesAfter } from "../paths/search.js";
import type { Cancellations } from "../summaries/cancellations.js";
import { accessPathOf, spellPath } from "../values/definitions.js";
import { callerOf, type FlowFile, type LibraryCall } from "../values/graph.js";
import {
  callbackOf,
  cancelsItself,
  emitterKeyOf,
  emitterOf,
  emitterPathOf,
  eventKeyOf,
  eventOf,
  isFresh,
  isOnGlobal,
  listenerArgumentOf,
  listenerKeyOf,
  removes,
} from "./listeners.js";

/** A channel is an emitter and an event. */
const channelOf = (site: LibraryCall, event = eventKeyOf(site)) => `${emitterKeyOf(site)}\0${event}`;
const siblingKeyOf = (start: LibraryCall) => `${start.call.fn} ${emitterKeyOf(start)}`;
const eventAndListenerOf = (site: LibraryCall) => `${eventKeyOf(site)}\0${listenerKeyOf(site)}`;

export class Removals {
  private readonly all: LibraryCall[];
  private readonly listeners: Map<string, LibraryCall[]>;
  private readonly removals: Map<string, LibraryCall[]>;
  #byEventAndListener?: Map<string, LibraryCall[]>;
  #siblings?: Map<string, { all: number; removed: Set<LibraryCall> }>;

  constructor(
    private readonly file: FlowFile,
    private readonly cancellations: Cancellations,
    private readonly starts: readonly LibraryCall[],
  ) {
    this.listeners = groupBy(starts, (start) => channelOf(start));
    this.all = file.allModelled.filter(({ symbol }) => symbol.model.effect === "cancels");
    this.removals = groupBy(this.all, (removal) => channelOf(removal));
  }

  /** The removals of a listener, matched by the spelling of their emitter and event. */
  of(start: LibraryCall): LibraryCall[] {
    const { file } = this;
    const named = [channelOf(start), channelOf(start, "")].flatMap((channel) => this.removals.get(channel) ?? []);
    const isForOtherListener = (removal: LibraryCall) =>
      listenerKeyOf(removal) !== listenerKeyOf(start) &&
      this.listenersOnChannel(start).some((other) => listenerKeyOf(other) === listenerKeyOf(removal));
    // A listener that is a parameter has no known value, but may be removed through a member that stores it.
    const { place = -1 } = listenerArgumentOf(start) ?? {};
    const copies =
      file.flow.places[place]?.kind === "parameter" ? file.movesOutOf(place).map(({ to }) => file.spell(to)) : [];
    const ofCopies =
      copies.length > 0 ? this.all.filter((removal) => copies.includes(listenerKeyOf(removal) ?? "\0")) : [];
    return [...named.filter((each) => removes(each, start) && !isForOtherListener(each)), ...ofCopies];
  }

  /** A removal on the listener's emitter and event that removes no listener at all. */
  ineffectiveFor(start: LibraryCall): LibraryCall | undefined {
    const isIneffective = (removal: LibraryCall) =>
      !this.listenersOnChannel(start).some((each) => removes(removal, each)) &&
      !removesForeignListener(removal, start) &&
      !this.mayBeOnAlias(removal);
    // `removeEventListener(listener)` passes the listener in place of the event.
    const isEventless = ({ call, symbol }: LibraryCall) =>
      call.arguments.length === 1 && symbol.model.captureFlag !== undefined;
    // The result of `bind` equals no other function, so the removal fails however the emitter is spelled.
    const isBoundCopy = (removal: LibraryCall) =>
      (isFresh(removal) || callbackOf(start) !== undefined) &&
      eventOf(removal) === eventOf(start) &&
      callbackOf(removal) === callbackOf(start);
    return (
      this.removals.get(channelOf(start))?.find(isIneffective) ??
      this.removals.get(channelOf(start, listenerKeyOf(start) ?? "\0"))?.find(isEventless) ??
      (isFresh(start) ? this.all.find(isBoundCopy) : undefined)
    );
  }

  /** A removal of this listener that names the wrong emitter or event. */
  misdirectedFor(start: LibraryCall): LibraryCall | undefined {
    const removals = cancelsItself(start)
      ? []
      : this.cancellations.of(start).filter(({ call }) => call.arguments.length > 1);
    // Even if other functions remove the listener, one whose only removal names the wrong event leaks it.
    const isOnlyOneOnItsPath = (removal: LibraryCall) =>
      removal.file === this.file &&
      emitterKeyOf(removal) === emitterKeyOf(start) &&
      listenerKeyOf(removal) === listenerKeyOf(start) &&
      [removal, start].every(
        (site) => eventOf(site) !== undefined || this.file.looksLike("constants", eventKeyOf(site)),
      ) &&
      !removals.some((other) => other !== removal && callerOf(other) === callerOf(removal));
    const misdirected = removals.every((each) => this.isElsewhere(each, start))
      ? removals
      : removals.filter(isOnlyOneOnItsPath);
    return misdirected.find((removal) => !this.listeners.has(channelOf(removal)));
  }

  /** Whether this listener is never removed, while most that the same function adds to the same emitter are. */
  isOddOneOut(start: LibraryCall): boolean {
    const isRemoved = (each: LibraryCall) =>
      this.removals.has(channelOf(each)) || this.cancellations.of(each).length > 0;
    this.#siblings ??= new Map(
      [
        ...groupBy(
          this.starts.filter(({ symbol }) => symbol.model.repeats),
          siblingKeyOf,
        ),
      ].map(([key, siblings]) => [key, { all: siblings.length, removed: new Set(siblings.filter(isRemoved)) }]),
    );
    const { all = 0, removed = new Set() } = this.#siblings.get(siblingKeyOf(start)) ?? {};
    return !removed.has(start) && removed.size >= 2 && removed.size * 2 >= all;
  }

  private listenersOnChannel(start: LibraryCall): LibraryCall[] {
    return this.listeners.get(channelOf(start)) ?? [];
  }

  /** Whether the same event and listener were added under another emitter name, which may be an alias. */
  private mayBeOnAlias(removal: LibraryCall): boolean {
    this.#byEventAndListener ??= groupBy(this.starts, eventAndListenerOf);
    const added = isFresh(removal) ? [] : (this.#byEventAndListener.get(eventAndListenerOf(removal)) ?? []);
    return added.some((each) => channelOf(each) !== channelOf(removal));
  }

  /** Whether a removal is provably on another emitter or event. Two names may otherwise be aliases. */
  private isElsewhere(removal: LibraryCall, start: LibraryCall): boolean {
    const { file } = this;
    if (removal.file !== file || channelOf(removal) === channelOf(start) || !eventOf(start) || !eventOf(removal))
      return false;
    const emitter = emitterKeyOf(removal);
    if (emitter === emitterKeyOf(start) || (isOnGlobal(start) && isOnGlobal(removal))) return true;
    if (this.starts.some((each) => each.call.fn === start.call.fn && emitterKeyOf(each) === emitter)) return true;
    const { slot, fields } = emitterPathOf(start);
    const sources = file
      .movesInto(emitterOf(removal) ?? -1)
      .map(({ from }) => spellPath(file, accessPathOf(file, from)));
    return fields.length > 0 && [emitter, ...sources].includes(spellPath(file, { slot, fields: fields.slice(0, -1) }));
  }
}

/** Whether a removal comes first and names an unknown listener, as when code replaces someone else's. */
function removesForeignListener({ call, subjects }: LibraryCall, start: LibraryCall): boolean {
  const isUnknown = subjects.every(({ values }) => values.length === 0);
  return isUnknown && call.fn === start.call.fn && comesAfter(callerOf(start), call, start.call);
}
