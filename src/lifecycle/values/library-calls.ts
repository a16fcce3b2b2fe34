// Applies library models to calls, adding the edges that each model describes.
import { type LibrarySymbol, namesLike } from "../../languages/library.js";
import { callbackArguments, isLate, selectArguments } from "../../languages/library-model.js";
import { append } from "../../model/collections.js";
import { ELEMENT } from "../../syntax/flow-facts.js";
import { stringOf } from "./constants.js";
import { isElement } from "./definitions.js";
import { deriveThrough } from "./derived.js";
import { Events } from "./events.js";
import {
  type CallSite,
  Cell,
  type FlowFile,
  type Invocation,
  isFunction,
  LINK,
  type LibraryCall,
  type Value,
} from "./graph.js";
import { type PassedArgument, passedArguments, type Solver } from "./solver.js";

export class LibraryCalls {
  private readonly events: Events;

  constructor(private readonly solver: Solver) {
    this.events = new Events(solver);
  }

  /** Connects the emits and listeners found so far. */
  deliverEvents(): void {
    this.events.deliver();
  }

  /** The `*.method` model that matches a call by name alone. */
  guessFor({ file, call }: CallSite): LibrarySymbol | undefined {
    const { kind, name } = file.place(call.callee);
    if (kind === "temporary" || kind === "parameter") return undefined;
    const symbol = file.library.method(name, () => stringOf(file, call.arguments[0]));
    // A `once` that has no event name, and whose result is used, is a wrapper such as lodash's.
    if (symbol?.model.once && call.arguments.length < 2 && call.usage !== "discarded") return undefined;
    return kind === "field" || symbol?.model.bare ? symbol : undefined;
  }

  /**
   * Applies `*.method` models to the calls that neither resolve nor have a model. A project's own hook gets one too,
   * since what it does with a dependency list cannot be seen in the flow of values.
   */
  guess(file: FlowFile): void {
    for (const call of file.flow.calls) {
      const site = { file, call };
      if (file.libraryCalls.has(call) || (file.isResolved(call) && !this.passesDependencies(site))) continue;
      const symbol = this.guessFor(site) ?? this.fallbackGuessFor(site);
      if (symbol) this.apply(site, symbol, true);
      else deriveThrough(site, this.solver.graph);
    }
  }

  private passesDependencies(site: CallSite): boolean {
    const { arguments: given } = site.call;
    return given.length > 1 && selectArguments(this.guessFor(site)?.model.dependencies, given).length > 0;
  }

  /**
   * Assumes that an unknown callee keeps the handlers in an options object. An awaited or returned call is exempt: it
   * has usually finished with them.
   */
  private fallbackGuessFor({ file, call }: CallSite): LibrarySymbol | undefined {
    const { unknown } = file.library;
    if (!unknown || call.usage === "awaited" || (call.usage === "returned" && !isElement(call))) return undefined;
    if (!call.arguments.some(({ place }) => place !== undefined && file.valuesOf(place).some(holdsFunction)))
      return undefined;
    const isGivenFunction = callbackArguments(unknown.model, call.arguments).some(
      ({ argument: { place }, path: [key = ""] }) =>
        place !== undefined && fieldsLike(file.cell(place), key).some(({ values }) => values.some(isFunction)),
    );
    return isGivenFunction ? unknown : undefined;
  }

  /** Finds the handlers that a library recognises by signature, and binds their parameters to the values it passes. */
  bindHandlers(file: FlowFile): void {
    for (const { symbol, signature } of file.library.handlers) {
      for (const target of file.functions.filter(({ id }) => signature.test(file.unitOf(id)?.signature ?? ""))) {
        target.fact.parameters.forEach(({ place }, position) => {
          const name = symbol.model.passes?.[position];
          const passed = name ? this.sourceOf(file, symbol, name) : undefined;
          if (passed) this.solver.graph.connect(passed, file.cell(place), { kind: "injected", target });
        });
      }
    }
  }

  apply(site: CallSite, symbol: LibrarySymbol, guessed = false): void {
    const { file, call } = site;
    const { graph } = this.solver;
    const { model } = symbol;
    if (file.libraryCalls.get(call)?.some((known) => known.symbol === symbol)) return;
    const subjects = this.subjectsOf(site, symbol);
    const libraryCall: LibraryCall = { file, call, symbol, guessed, subjects };
    append(file.libraryCalls, call, libraryCall);
    this.events.note(libraryCall);

    const receiver = receiverOf(site);
    const receiverType = model.receiver && this.cellFor(model.receiver, site, symbol);
    if (receiver && receiverType) graph.connect(receiverType, receiver, LINK);
    if (receiver && model.binds !== undefined)
      this.solver.bind(receiver, passedArguments(file, call.arguments.slice(model.binds)));
    if (model.effect === "stores") {
      for (const subject of subjects)
        if (receiver) this.solver.store(receiver, ELEMENT, subject, { kind: "stored", site });
    } else if (model.effect !== "cancels" && model.effect !== "waits") {
      for (const through of subjects) this.callBack(site, symbol, through);
    }
    this.giveResults(libraryCall);
  }

  private subjectsOf(site: CallSite, { model }: LibrarySymbol): Cell[] {
    if (model.callback === "$receiver") return [receiverOf(site) ?? new Cell()];
    return callbackArguments(model, site.call.arguments).flatMap(({ argument: { place }, path }) =>
      place === undefined ? [] : [path.reduce((cell, key) => this.below(cell, key), site.file.cell(place))],
    );
  }

  private below(cell: Cell, key: string): Cell {
    if (key.includes("*")) return this.solver.union(fieldsLike(cell, key));
    if (key !== "()") return this.solver.load(cell, key);
    const returned = new Cell();
    this.solver.graph.watch(cell, (fn) => {
      const result = fn.kind === "function" ? fn.fact.results[0] : undefined;
      if (fn.kind === "function" && result !== undefined)
        this.solver.graph.connect(fn.file.cell(result), returned, LINK);
    });
    return returned;
  }

  private appended(site: CallSite): Cell {
    const [first, ...added] = passedArguments(site.file, site.call.arguments);
    const list = this.solver.newObject();
    if (first?.cell) this.solver.graph.connect(first.cell, list, LINK);
    for (const { cell } of added) if (cell) this.solver.store(list, ELEMENT, cell, { kind: "stored", site });
    return list;
  }

  private merged({ file, call }: CallSite): Cell | undefined {
    const [first, ...added] = passedArguments(file, call.arguments).map(({ cell }) => cell);
    for (const cell of added) if (first && cell) this.solver.inherit(cell, first, LINK);
    return first;
  }

  private callBack(site: CallSite, symbol: LibrarySymbol, through: Cell): void {
    const { effect, returns } = symbol.model;
    const given = this.callbackArgumentsAt(site, symbol);
    this.solver.graph.watch(through, (target) => {
      if (target.kind === "unread" && isLate(effect))
        this.solver.unreadCalls.push({ ...site, callee: target, calledBack: true });
      if (target.kind !== "function") return;
      const invocation: Invocation = { ...site, target, through, symbol };
      this.solver.invoke(invocation, given);
      if (returns === "$result") this.solver.deliverResults(invocation);
    });
  }

  /** The arguments that the library passes to its callback. */
  private callbackArgumentsAt(site: CallSite, symbol: LibrarySymbol): PassedArgument[] {
    const { passes = [], forwards, spreads } = symbol.model;
    const list = site.call.arguments[spreads ?? -1]?.place;
    if (list !== undefined) return this.solver.unpacked(site.file.cell(list));
    if (forwards !== undefined) return passedArguments(site.file, site.call.arguments.slice(forwards));
    return passes.map((name) => ({ cell: name === null ? undefined : this.cellFor(name, site, symbol) }));
  }

  private giveResults(libraryCall: LibraryCall): void {
    const { file, call, symbol, guessed } = libraryCall;
    const { graph } = this.solver;
    const results = call.results.map((place) => file.cell(place));
    const [first = new Cell()] = results;
    if (isLate(symbol.model.effect)) {
      libraryCall.handle = { kind: "object", fields: new Map() };
      graph.source(libraryCall.handle, first);
    }
    // Calling a type constructs an instance.
    const isType = !guessed && (symbol.members.size > 0 || symbol.model.lifetime !== undefined);
    if (symbol.model.returns === undefined && isType)
      graph.source(this.solver.libraryValue(file.library, symbol), first);
    [symbol.model.returns ?? []].flat().forEach((name, index) => {
      const [from, into] = [name === null ? undefined : this.cellFor(name, libraryCall, symbol), results[index]];
      if (from && into) graph.connect(from, into, LINK);
    });
  }

  /** The cell for a name in a model's `passes` or `returns`, such as `$receiver` or `$0`. */
  private cellFor(name: string, site: CallSite, from: LibrarySymbol): Cell | undefined {
    const { file, call } = site;
    const receiver = receiverOf(site);
    if (name === "$receiver") return receiver;
    if (name === "$element") return receiver && this.solver.load(receiver, ELEMENT);
    if (name === "$list") return this.appended(site);
    if (name === "$merged") return this.merged(site);
    if (name === "$new") return this.solver.newObject();
    if (/^\$\d+$/.test(name)) return passedArguments(file, call.arguments)[Number(name.slice(1))]?.cell;
    return this.sourceOf(file, from, name);
  }

  private sourceOf(file: FlowFile, from: LibrarySymbol, name: string): Cell | undefined {
    const symbol = file.library.referredTo(from, name);
    return symbol && this.solver.graph.source(this.solver.libraryValue(file.library, symbol));
  }
}

function holdsFunction(value: Value): boolean {
  if (value.kind === "object") for (const { values } of value.fields.values()) if (values.some(isFunction)) return true;
  return false;
}

/** The fields known so far on a cell's objects whose names match a pattern. */
function fieldsLike(cell: Cell, pattern: string): Cell[] {
  const names = namesLike(pattern);
  const fields = cell.values.flatMap((value) => (value.kind === "object" ? [...value.fields] : []));
  return fields.flatMap(([name, field]) => (names.test(name) ? field : []));
}

function receiverOf({ file, call }: CallSite): Cell | undefined {
  const { base } = file.place(call.callee);
  return base === undefined ? undefined : file.cell(base);
}
