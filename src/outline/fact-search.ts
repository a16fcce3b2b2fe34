// Runs the presets that search Sightline's own facts, which unlike a pattern know about scopes and imports.
import { Library } from "../languages/library.js";
import { callbackArguments } from "../languages/library-model.js";
import { groupBy, itemAt } from "../model/collections.js";
import { covers, type Span } from "../model/lines.js";
import { escapedForRegex } from "../model/text.js";
import type { CallFilter, EntryFilter, FactFilter } from "../search/presets.js";
import type { Unit } from "../syntax/facts.js";
import { type CallFact, type FlowFacts, type FunctionId, pathOf, spell } from "../syntax/flow-facts.js";
import { firstStringOf, LocalModels } from "../syntax/outline/local-models.js";
import type { Outline } from "./outline.js";

const LONGEST_WRAPPER_LINES = 10;
const MAX_WRAPPED_CALLS = 3;
const LONGEST_FORWARDER_LINES = 4;

/** An entry, or a call whose callback is defined elsewhere. */
export interface FactMatch extends Span {
  unit?: Unit;
}

/** A regular expression for `name` as whole words, valid in both JavaScript and ast-grep. */
export function wholeWords(name: string): string {
  return `(^|[^\\w$])${escapedForRegex(name)}([^\\w$]|$)`;
}

/** A quick test that avoids parsing most files: false if the text lacks a word that every match needs. */
export function mayMatch(text: string, { entries, calls }: FactFilter, name = ""): boolean {
  const hasWordsOf = (spelling: string) => spelling.split(/[^\p{L}\p{N}_]+/u).every((word) => text.includes(word));
  if (!hasWordsOf(name)) return false;
  return entries !== undefined || !calls?.imported || Object.keys(calls.imported).some(hasWordsOf);
}

/**
 * `name` narrows the matches: by capture or wrapped callee if the filter asks for those, and else by their own name.
 */
export function searchFacts(outline: Outline, library: Library, filter: FactFilter, name?: string): FactMatch[] {
  if (!outline.facts) return [];
  const { flow } = outline.facts;
  const search = new FactSearch(outline.file.text, flow, library, name);
  const { entries, calls } = filter;
  const passing = new Set(entries && outline.units.filter((unit) => search.isEntry(unit, entries)));
  const isNested = (unit: Unit) => outline.ancestorsOf(unit).some((outer) => passing.has(outer));
  const units = [...passing].filter((unit) => !(entries?.outermost && isNested(unit)));
  // A call is already reported if a matched unit is its callback, or the statement that makes it.
  const standsFor = (unit: Unit, call: CallFact, id: number) =>
    unit.site?.call === id ||
    call.arguments.some(({ end }) => end === unit.end) ||
    (covers(unit, call) && (unit.fn === undefined || !covers(itemAt(flow.functions, unit.fn), call)));
  const further = flow.calls.filter(
    (call, id) => calls && search.isCall(call, calls) && !units.some((unit) => standsFor(unit, call, id)),
  );
  return [
    ...units.map((unit) => ({ start: unit.start, end: unit.end, unit })),
    ...further.map(({ start, end }) => ({ start, end })),
  ];
}

/** Models only the named functions with an effect, to tell them from their parent modules. */
function libraryOf(imported: Record<string, string[]>): Library {
  return new Library(
    Object.entries(imported).map(([module, names]) => ({
      modules: [module],
      symbols: Object.fromEntries(names.map((name) => [name, { effect: "calls" as const }])),
    })),
  );
}

class FactSearch {
  private readonly naming?: RegExp;
  #models?: LocalModels;
  #imports?: LocalModels;
  #callsIn?: Map<FunctionId, CallFact[]>;
  #functionsAt?: Map<number, FunctionId>;

  constructor(
    private readonly text: string,
    private readonly flow: FlowFacts,
    private readonly library: Library,
    private readonly name?: string,
  ) {
    if (name) this.naming = new RegExp(wholeWords(name));
  }

  isEntry(unit: Unit, { kinds, roles, captures, wraps }: EntryFilter): boolean {
    if ((kinds && !kinds.includes(unit.kind)) || (roles && !roles.includes(unit.role))) return false;
    if (captures) return unit.captures.some((capture) => this.isNamed([capture]) || this.isReadThrough(capture, unit));
    if (!wraps) return this.isNamed([unit.name]);
    const wrapped = this.wrappedBy(unit).map(({ callee }) => spell(this.flow, callee));
    return wrapped.length > 0 && this.isNamed([unit.name, ...wrapped]);
  }

  isCall(call: CallFact, { effects, imported, async, discarded }: CallFilter): boolean {
    if (discarded && call.usage !== "discarded") return false;
    if (async && !this.flow.functions[this.calleeOf(call) ?? -1]?.async) return false;
    if (imported) {
      this.#imports ??= new LocalModels(libraryOf(imported), this.flow, this.text);
      if (!this.#imports.of(call)?.model.effect) return false;
    }
    if (effects) {
      this.#models ??= new LocalModels(this.library, this.flow, this.text);
      const model = this.#models.of(call)?.model;
      if (!model?.effect || !effects.includes(model.effect)) return false;
      if (!callbackArguments(model, call.arguments).some(({ argument }) => argument.place !== undefined)) return false;
    }
    const places = [call.callee, ...call.arguments.flatMap(({ place }) => place ?? [])];
    return this.isNamed([...places.map((place) => spell(this.flow, place)), firstStringOf(call, this.text) ?? ""]);
  }

  private isNamed(names: readonly string[]): boolean {
    return names.some((name) => this.naming?.test(name) ?? true);
  }

  /** Captures record only one member, so a search for `ctx.ui.theme` checks the uses behind the capture `ctx.ui`. */
  private isReadThrough(capture: string, unit: Unit): boolean {
    if (!this.name?.startsWith(`${capture}.`)) return false;
    return this.flow.uses.some(
      (use) => covers(unit, use) && `${spell(this.flow, use.place)}.`.startsWith(`${this.name}.`),
    );
  }

  /** The calls that a function wraps: all of them if it is short, and else those to a function of the same name. */
  private wrappedBy(unit: Unit): CallFact[] {
    if (unit.fn === undefined || unit.minor) return [];
    this.#callsIn ??= groupBy(this.flow.calls, ({ fn }) => fn);
    const calls = (this.#callsIn.get(unit.fn) ?? []).filter((call) => this.calleeOf(call) !== unit.fn);
    const lines = unit.endLine - unit.startLine + 1;
    if (unit.kind === "iife" || (unit.site && unit.kind !== "object_property_callback")) return [];
    const isClosure = unit.category === "callback" || itemAt(this.flow.functions, unit.fn).parent > 0;
    const [mostCalls, mostLines] = isClosure
      ? [MAX_WRAPPED_CALLS, LONGEST_WRAPPER_LINES]
      : [1, LONGEST_FORWARDER_LINES];
    if (calls.length <= mostCalls && lines <= mostLines) return calls;
    return calls.filter(({ callee }) => itemAt(this.flow.places, callee).name === unit.name);
  }

  /** The function in this file that a call refers to, by name or as a method of the same class. */
  private calleeOf({ callee }: CallFact): FunctionId | undefined {
    if (!this.#functionsAt) {
      const byValue = new Map(this.flow.functions.map(({ value }, id) => [value, id]));
      const stored = this.flow.moves.flatMap(({ from, to }) => {
        const fn = byValue.get(from);
        return fn === undefined ? [] : [[to, fn] as const];
      });
      this.#functionsAt = new Map([...byValue, ...stored]);
    }
    const direct = this.#functionsAt.get(callee);
    const { slot, fields } = pathOf(this.flow, callee);
    if (direct !== undefined || fields.length !== 1 || itemAt(this.flow.places, slot).kind !== "self") return direct;
    const type = this.flow.moves.find(({ to }) => to === slot)?.from;
    return this.#functionsAt.get(this.flow.places.findIndex(({ base, name }) => base === type && name === fields[0]));
  }
}
