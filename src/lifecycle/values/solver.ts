// Turns a file's facts into edges of the graph.
import type { Library, LibrarySymbol } from "../../languages/library.js";
import { itemAt, remember } from "../../model/collections.js";
import { type Argument, CONSTRUCTOR, DEFAULT_EXPORT, ELEMENT, type PlaceId } from "../../syntax/flow-facts.js";
import { Dependents } from "./dependents.js";
import {
  type CallSite,
  Cell,
  callerOf,
  type FlowFile,
  Graph,
  type Invocation,
  isObject,
  LINK,
  type LibraryValue,
  type ObjectValue,
  type Step,
  type UnreadValue,
  type Value,
} from "./graph.js";

const MAX_UNPACKED = 5;
const keyAt = (position: number) => `<${position}>`;

/** An argument to be bound to a parameter. */
export interface PassedArgument {
  cell?: Cell;
  name?: string;
  trailing?: boolean;
}

export interface UnreadCall extends CallSite {
  callee: UnreadValue;
  /** The call passes `callee` to a library that runs it later. */
  calledBack?: boolean;
}

export class Solver {
  readonly graph = new Graph();
  /** Calls whose callee comes from an unread file. */
  readonly unreadCalls: UnreadCall[] = [];
  private readonly libraryValues = new Map<LibrarySymbol, LibraryValue>();

  constructor(private readonly onLibraryCall: (site: CallSite, callee: LibraryValue) => void) {}

  /** Most places stay empty, so each is connected to its readers only when it gets a value. */
  add(file: FlowFile): void {
    const { graph } = this;
    const { places, allocations, moves } = file.flow;
    const dependents = new Dependents(file.flow);
    file.connectorOf = (place) => (dependents.has(place) ? () => this.join(file, place, dependents) : undefined);
    for (const fn of file.functions.slice(1)) graph.source(fn, file.cell(fn.fact.value));
    for (const { place, kind } of allocations) graph.source({ kind, fields: new Map() }, file.cell(place));
    places.forEach(({ kind, name }, id) => {
      const symbol = kind === "global" ? file.library.named(name) : undefined;
      if (symbol) graph.source(this.libraryValue(file.library, symbol), file.cell(id));
    });
    // Stores are added eagerly, since an object has every field that is written, even one that stays empty.
    for (const move of moves) {
      const { base, name } = file.place(move.to);
      if (base !== undefined && move.kind !== "inherit")
        this.store(file.cell(base), name, file.cell(move.from), { kind: "move", file, move });
    }
    if (file.language.scopes.callMethods)
      this.callThroughMethods(file, new RegExp(file.language.scopes.callMethods, "u"));
  }

  libraryValue(library: Library, symbol: LibrarySymbol): LibraryValue {
    return remember(this.libraryValues, symbol, () => ({ kind: "library", library, symbol }));
  }

  /** Makes `into` hold a field of whatever `base` holds. */
  load(base: Cell, name: string, into = new Cell()): Cell {
    this.graph.watch(base, (value) => {
      if (isObject(value)) this.graph.connect(this.field(value, name), into, { kind: "load", base, object: value });
      else this.loadFromOutside(value, name, into);
    });
    return into;
  }

  store(base: Cell, name: string, from: Cell, step: Step): void {
    this.graph.watch(base, (value) => {
      if (isObject(value)) this.graph.connect(from, this.field(value, name), step);
    });
  }

  /** Records that a call runs a function, and binds the arguments to its parameters. */
  invoke(invocation: Invocation, given: readonly PassedArgument[]): void {
    const { target } = invocation;
    callerOf(invocation).outgoing.push(invocation);
    target.incoming.push(invocation);
    const { parameters } = target.fact;
    const rest = parameters.findIndex((parameter) => parameter.rest);
    let position = 0;
    for (const { cell, name, trailing } of given) {
      const ordinal = position;
      const index = name === undefined ? Math.min(position++, rest === -1 ? parameters.length : rest) : -1;
      const parameter =
        name === undefined ? parameters.at(trailing ? -1 : index) : parameters.find((each) => each.name === name);
      if (!cell || !parameter) continue;
      const from = parameter.rest ? this.collectionOf(cell, ordinal - rest) : cell;
      this.graph.connect(from, target.file.cell(parameter.place), { kind: "argument", invocation });
    }
  }

  /** Binds arguments to the functions in a cell without calling them, as `Function.bind` does. */
  bind(functions: Cell, given: readonly PassedArgument[]): void {
    this.graph.watch(functions, (fn) => {
      if (fn.kind !== "function") return;
      fn.fact.parameters.forEach(({ place }, position) => {
        const cell = given[position]?.cell;
        if (cell) this.graph.connect(cell, fn.file.cell(place), LINK);
      });
    });
  }

  /** Makes the objects in `subclasses` inherit the fields of those in `from`. */
  inherit(from: Cell, subclasses: Cell, step: Step): void {
    this.graph.watch(
      subclasses,
      (subclass) => isObject(subclass) && this.graph.connect(from, this.parentsOf(subclass), step),
    );
  }

  /** The elements of a rest parameter, as separate arguments. */
  unpacked(rest: Cell): PassedArgument[] {
    return Array.from({ length: MAX_UNPACKED }, (_, position) => ({ cell: this.load(rest, keyAt(position)) }));
  }

  union(cells: readonly Cell[]): Cell {
    const all = new Cell();
    for (const cell of cells) this.graph.connect(cell, all, LINK);
    return all;
  }

  /** Connects a function's return values to the results of a call. */
  deliverResults(invocation: Invocation): void {
    const { file, call, target } = invocation;
    target.fact.results.forEach((result, index) => {
      const into = call.results[index];
      if (into !== undefined)
        this.graph.connect(target.file.cell(result), file.cell(into), { kind: "result", invocation });
    });
  }

  newObject(): Cell {
    return this.graph.source({ kind: "object", fields: new Map() });
  }

  /** Where a function is invoked through a method, as in `work.run()`, that method resolves to the function itself. */
  private callThroughMethods(file: FlowFile, names: RegExp): void {
    for (const callee of new Set(file.flow.calls.map((call) => call.callee))) {
      const { base, name } = file.place(callee);
      if (base === undefined || !names.test(name)) continue;
      let isLinked = false;
      this.graph.watch(file.cell(base), ({ kind }) => {
        if (isLinked || kind !== "function") return;
        isLinked = true;
        this.graph.connect(file.cell(base), file.cell(callee), LINK);
      });
    }
  }

  /** An element of a rest parameter keeps its position, for wrappers that forward `...args`. */
  private collectionOf(element: Cell, position: number): Cell {
    const collection = this.newObject();
    for (const key of [ELEMENT, keyAt(position)]) this.store(collection, key, element, LINK);
    return collection;
  }

  private loadFromOutside(value: Value, name: string, into: Cell): void {
    if (value.kind === "unread") this.graph.source(value, into);
    if (value.kind !== "library") return;
    const member = value.library.member(value.symbol, name);
    if (member) this.graph.source(this.libraryValue(value.library, member), into);
  }

  private field(object: ObjectValue, name: string): Cell {
    const known = object.fields.get(name);
    if (known) return known;
    const cell = new Cell();
    object.fields.set(name, cell);
    if (object.parents) this.inheritField(object.parents, name, cell);
    return cell;
  }

  private inheritField(parents: Cell, name: string, cell: Cell): void {
    this.graph.watch(parents, (parent) => {
      if (isObject(parent)) this.graph.connect(this.field(parent, name), cell, LINK);
      else this.loadFromOutside(parent, name, cell);
    });
  }

  private parentsOf(object: ObjectValue): Cell {
    if (object.parents) return object.parents;
    const parents = new Cell();
    object.parents = parents;
    for (const [name, cell] of [...object.fields]) this.inheritField(parents, name, cell);
    return parents;
  }

  private join(file: FlowFile, place: PlaceId, { fields, moves, calls }: Dependents): void {
    const cell = file.cell(place);
    fields.forEach(place, (field) => this.load(cell, file.place(field).name, file.cell(field)));
    moves.forEach(place, (row) => {
      const move = itemAt(file.flow.moves, row);
      const step: Step = { kind: "move", file, move };
      // A move into a field gets this direct edge too, for when the object is unknown.
      if (move.kind === "inherit") this.inherit(cell, file.cell(move.to), step);
      else this.graph.connect(cell, file.cell(move.to), step);
    });
    calls.forEach(place, (row) => this.call({ file, call: itemAt(file.flow.calls, row) }, cell, true));
  }

  /** `visited` holds the objects already called at this site, which stops cycles. */
  private call(site: CallSite, through: Cell, returns: boolean, visited?: Set<ObjectValue>): void {
    let called = visited;
    this.graph.watch(through, (callee) => {
      const { file, call } = site;
      if (callee.kind === "function") {
        this.callFunction({ file, call, target: callee, through }, returns);
      } else if (callee.kind === "library") {
        this.onLibraryCall(site, callee);
      } else if (callee.kind === "unread") {
        this.unreadCalls.push({ file, call, callee });
        this.giveResult(site, callee);
      } else if (!called?.has(callee)) {
        called = (called ?? new Set()).add(callee);
        const isClass = callee.kind === "class";
        if (isClass) this.giveResult(site, callee);
        this.call(site, this.field(callee, isClass ? CONSTRUCTOR : DEFAULT_EXPORT), !isClass, called);
      }
    });
  }

  private giveResult({ file, call: { results } }: CallSite, value: Value): void {
    if (results[0] !== undefined) this.graph.source(value, file.cell(results[0]));
  }

  callFunction(invocation: Invocation, returns: boolean): void {
    const { file, call } = invocation;
    const last = call.arguments.at(-1);
    const list = last?.spread && last.place !== undefined ? file.place(last.place).base : undefined;
    const given = passedArguments(file, call.arguments);
    const isRest = list !== undefined && file.isRestParameter(list);
    this.invoke(invocation, isRest ? [...given.slice(0, -1), ...this.unpacked(file.cell(list))] : given);
    if (returns) this.deliverResults(invocation);
  }
}

export function passedArguments(file: FlowFile, given: readonly Argument[]): PassedArgument[] {
  return given.map(({ place, name, trailing }) => ({
    cell: place === undefined ? undefined : file.cell(place),
    name,
    trailing,
  }));
}
