// Where the results of one file's timers and registrations go, by which they can be ended.
import { append } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import { type CallFact, type PlaceId, pathOf, spell, type Use } from "../../syntax/flow-facts.js";
import type { Teardown } from "../summaries/teardown.js";
import { chainFrom, isDropped } from "../summaries/timing.js";
import { callerOf, type FlowFile } from "../values/flow-file.js";
import { type CallSite, isObject, type LibraryCall, type Value } from "../values/graph.js";
import { isNoCleanup } from "./components.js";
import { kindOfSlot } from "./escape.js";
import { emitterSlotOf, isOnGlobal } from "./listeners.js";

export class Handles {
  #fieldsHolding?: Map<Value, PlaceId[]>;
  #escaped?: Set<Value>;

  constructor(
    private readonly file: FlowFile,
    private readonly teardown: Teardown,
  ) {}

  /** Whether it goes where it cannot be followed. */
  escapes({ handle }: LibraryCall): boolean {
    return handle !== undefined && this.escaped.has(handle);
  }

  mayUnsubscribe(start: LibraryCall): boolean {
    return (!start.symbol.model.cancelledBy || givesMeansToEnd(start)) && this.isResultOfUse(start);
  }

  /** The object of a field is often unknown, as a parameter's is. */
  cancellationsByFieldName({ handle }: LibraryCall): LibraryCall[] {
    const { file } = this;
    const holders = handle && this.fieldsHolding.get(handle);
    if (!holders) return [];
    const kept = new Set(holders.map((place) => fieldNameOf(file, place)));
    // A base class in another file may cancel what its heir keeps in a member.
    const isMember = holders.some((place) => kindOfSlot(file, place) === "self");
    return this.teardown.allCancellations.filter((removal) => {
      const { file: home, call } = removal;
      const place = call.arguments[0]?.place;
      if (place === undefined || home.place(place).kind !== "field" || !kept.has(fieldNameOf(home, place)))
        return false;
      return (
        (home === file || (isMember && extendsFrom(file, home.valuesOf(home.slotOf(place))))) && !isNoCleanup(removal)
      );
    });
  }

  private get fieldsHolding(): Map<Value, PlaceId[]> {
    const { file } = this;
    if (this.#fieldsHolding) return this.#fieldsHolding;
    this.#fieldsHolding = new Map();
    for (const { from, to } of file.flow.moves.filter(({ to }) => file.place(to).kind === "field"))
      for (const value of file.valuesOf(from)) append(this.#fieldsHolding, value, to);
    return this.#fieldsHolding;
  }

  /** Whether what a registration gives may serve to undo it. A local that only gets a library's other calls does not. */
  private isResultOfUse({ call }: LibraryCall): boolean {
    const { file } = this;
    const holders = file.movesOfResult(call).map(({ to }) => to);
    const goesOn = (each: CallFact) =>
      file.modelsOf(each).some(({ effect }) => effect !== "cancels" && effect !== "continues");
    if (holders.length === 0) return !(isDropped({ file, call }) && chainFrom(file, call).every(goesOn));
    return holders.some((holder) => {
      const harmless = file.callsOn(holder).filter(goesOn);
      const { kind, base } = file.place(holder);
      const isOwnField = base !== undefined && file.place(base).kind === "self";
      const uses = isOwnField ? this.readsOfField(holder) : file.usesOf(holder);
      const isOnlyInside =
        callerOf({ file, call }).incoming.some(({ symbol }) => symbol?.model.mounts) &&
        uses.every((use) => covers(call, use));
      return (kind !== "local" && !isOwnField) || (uses.length > harmless.length && !isOnlyInside);
    });
  }

  private readsOfField(field: PlaceId): Use[] {
    const { name } = this.file.place(field);
    return this.file.flow.uses.filter(
      ({ kind, place }) => kind !== "write" && pathOf(this.file.flow, place).fields.includes(name),
    );
  }

  /** What the file returns, or hands to something unknown or to its state. */
  private get escaped(): Set<Value> {
    const { file } = this;
    const isUnknown = (call: CallFact) =>
      !file.isResolved(call) && file.modelsOf(call).every(({ setsState }) => setsState);
    const withFields = (value: Value) =>
      value.kind === "object" ? [value, ...[...value.fields.values()].flatMap(({ values }) => values)] : value;
    this.#escaped ??= new Set([
      ...file.flow.calls
        .filter(isUnknown)
        .flatMap((call) => call.arguments.flatMap(({ place }) => (place === undefined ? [] : file.valuesOf(place))))
        .flatMap(withFields),
      ...file.flow.functions.flatMap(({ results }) => results.flatMap((place) => file.valuesOf(place))),
    ]);
    return this.#escaped;
  }
}

/** The page's `addEventListener` gives nothing. A module's namesake, or one whose result is called on, does. */
function givesMeansToEnd(start: CallSite): boolean {
  const { file, call } = start;
  if (isOnGlobal(start)) return false;
  const isCalled = (holder: PlaceId) =>
    file
      .usesOf(file.slotOf(holder))
      .some(({ kind, place }) => kind === "call" && (place === holder || file.place(place).base === holder));
  return file.place(emitterSlotOf(start)).kind === "import" || file.movesOfResult(call).some(({ to }) => isCalled(to));
}

/** Every ref has a field of the same name. */
function fieldNameOf(file: FlowFile, field: PlaceId): string {
  return file.producerOf(file.movesInto(file.slotOf(field))[0]?.from)
    ? spell(file.flow, field)
    : file.place(field).name;
}

/** Whether a class of the file inherits from one of these. */
function extendsFrom(file: FlowFile, classes: readonly Value[]): boolean {
  const bases = new Set(file.flow.moves.flatMap(({ kind, from }) => (kind === "inherit" ? file.valuesOf(from) : [])));
  for (const base of bases) for (const above of (isObject(base) && base.parents?.values) || []) bases.add(above);
  return classes.some((each) => bases.has(each));
}
