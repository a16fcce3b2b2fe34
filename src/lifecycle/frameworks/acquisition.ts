// What is known of one timer, listener or connection: its releases, its emitter, and what its callback does.
import type { SymbolModel } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import type { PlaceId, Use } from "../../syntax/flow-facts.js";
import type { Guess } from "../name-guesses.js";
import { graphOf } from "../paths/builder.js";
import { factOf } from "../paths/conditions.js";
import { comesAfter } from "../paths/search.js";
import { withCallees } from "../summaries/call-graph.js";
import { isSelf, originOf } from "../values/definitions.js";
import {
  callerOf,
  creatorOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { sinksOfResult } from "../values/sinks.js";
import { type Source, sourceOf } from "./emitters.js";
import { callbackOf, emitterKeyOf, emitterPathOf, eventKeyOf, isLong, isOneShot, isTimer } from "./listeners.js";
import type { Owner, Owners } from "./owners.js";
import { type Package, platformOf } from "./packages.js";
import type { Releases } from "./releases.js";

export class Acquisition {
  readonly file: FlowFile;
  readonly model: SymbolModel;
  /** The function that starts it. */
  readonly fn: FunctionValue;
  readonly callback?: FunctionValue;
  readonly owner: Owner;
  /** Its releases, without those that only repeat what firing once does. */
  readonly stops: LibraryCall[];
  /** The fields and outer variables that keep its handle. */
  readonly holders: PlaceId[];
  /** Where its emitter comes from. A timer has none. */
  readonly source?: Source;
  readonly isTimeout: boolean;
  /** A mount hook starts it in its own body. */
  readonly isInHook: boolean;
  /** A mount hook starts it, directly or not. */
  readonly isMounting: boolean;

  constructor(
    readonly start: LibraryCall,
    readonly releases: Releases,
    readonly owners: Owners,
    readonly project: Package,
  ) {
    [this.file, this.model] = [start.file, start.symbol.model];
    [this.fn, this.callback] = [callerOf(start), callbackOf(start)];
    this.owner = owners.of(this.fn);
    this.isTimeout = isTimer(start) && !this.model.repeats;
    this.stops = releases.of(start).filter((stop) => !(isOneShot(start) && this.isOnlyRunByIt(stop)));
    this.holders = sinksOfResult(start).flatMap(({ kind, event }) => (kind === "store" ? event.to : []));
    this.source = isTimer(start) ? undefined : this.model.opens ? "shared" : sourceOf(start, this.owner);
    [this.isInHook, this.isMounting] = [owners.mountHooks.includes(this.fn), owners.mounting.has(this.fn)];
  }

  /** Whether the emitter outlives the call, and does not end with the one request being served. */
  get isOnOutsider(): boolean {
    const { file, fn, start, source } = this;
    if (file.looksLike("requestParts", emitterKeyOf(start))) return false;
    if (source !== "member") return source === "shared" || source === "lent" || source === "passed";
    const [member] = emitterPathOf(start).fields;
    const assigns = ({ id }: FunctionValue) =>
      file.unitOf(id)?.isConstructor || file.within(id, "moves").some(({ to }) => file.place(to).name === member);
    return ![fn, creatorOf(fn) ?? fn].some(assigns);
  }

  listensTo(events: Guess, listener = this.start): boolean {
    return this.file.looksLike(events, eventKeyOf(listener));
  }

  /** Whether its function listens for the end of its emitter. */
  get awaitsEndOfEmitter(): boolean {
    return [this.start, ...this.releases.siblingsOf(this.start)].some((each) => this.listensTo("endEvents", each));
  }

  /** Whether a release only makes room for this start. */
  isReplacedAt(stop: LibraryCall): boolean {
    return callerOf(stop) === this.fn && comesAfter(this.fn, stop.call, this.start.call);
  }

  isOnlyRunByIt(stop: LibraryCall): boolean {
    const { callback, start } = this;
    const { incoming } = callback && encloses(callback, callerOf(stop)) ? callback : callerOf(stop);
    return incoming.length > 0 && incoming.every(({ call }) => call === start.call);
  }

  /** Whether a function reads its handle from a field or an outer variable. */
  isReadIn({ file, id }: FunctionValue): boolean {
    const { handle } = this.start;
    const isOuter = (place: PlaceId) => file.place(place).kind === "field" || file.place(place).owner !== id;
    return file
      .within(id, "uses")
      .some(({ kind, place }) => kind === "read" && isOuter(place) && handle && file.valuesOf(place).includes(handle));
  }

  /** What the callback's own code calls, or else the callback itself. */
  get callees(): PlaceId[] {
    const { file, callback, start } = this;
    if (callback?.file !== file) return start.call.arguments.slice(0, 1).flatMap(({ place }) => place ?? []);
    const isOwn = (place: PlaceId) =>
      file.place(file.slotOf(place)).owner >= callback.id && file.valuesOf(place).some(isFunction);
    const called = file.callsIn(callback.fact).map(({ callee }) => callee);
    return called.filter((place) => !isOwn(place) && !file.isTrivial(place));
  }

  calls(guess: Guess): boolean {
    const { file, start } = this;
    return [...this.callees, start.call.arguments[0]?.place ?? start.call.callee].some((place) =>
      file.looksLike(guess, file.spell(place)),
    );
  }

  get usesSelf(): boolean {
    const { file, callback, start } = this;
    const code: Span[] = [...start.call.arguments, ...(callback?.file === file ? [callback.fact] : [])];
    return code.some((span) => file.usesIn(span).some(({ place }) => isSelf(file, originOf(file, file.slotOf(place)))));
  }

  /** The callback, its closures, and the functions of this file that they call. */
  private get running(): FunctionValue[] {
    const { callback, file } = this;
    return [...withCallees(callback?.file.functionsIn(callback.fact) ?? [])].filter((each) => each.file === file);
  }

  /** Whether the callback checks a flag that a cleanup sets. */
  get isGuarded(): boolean {
    return this.running.some((each) => this.owner.guards.isCheckedIn(each));
  }

  /** Whether the callback tests a local of the starting function, which other code sets when the work is done. */
  get isCalledOffByFlag(): boolean {
    const { file, fn, running } = this;
    const isSetElsewhere = ({ kind, fn: writer }: Use) => kind === "write" && !running.includes(file.function(writer));
    return running
      .flatMap((each) => graphOf(each).nodes)
      .flatMap(({ kind, event }) => (kind === "assume" ? (factOf(file, event)?.place ?? []) : []))
      .some((place) => file.place(place).owner === fn.id && file.usesOf(place).some(isSetElsewhere));
  }

  /** Whether a timer stays for long, and is not told to let its process end. */
  get lingers(): boolean {
    const { file, start } = this;
    const isDetached = sinksOfResult(start).some(
      ({ kind, event }) => kind === "receiver" && file.modelSays(event, "detaches"),
    );
    return isLong(start) && !isDetached;
  }

  /** A timeout expires by itself, so its least harm is to keep a process alive until then. */
  get holdsProcess(): boolean {
    return this.lingers && platformOf(this.file, this.project) !== "page";
  }
}
