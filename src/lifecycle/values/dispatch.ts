// Adds the implicit call edges: from a property read to its getter, and from a base class's call to its overrides.
import { append, remember } from "../../model/collections.js";
import { CONSTRUCTOR, type PlaceId, type Use } from "../../syntax/flow-facts.js";
import {
  Cell,
  type FlowFile,
  type FunctionValue,
  type GetterCall,
  isFunction,
  isObject,
  LINK,
  type ObjectValue,
} from "./graph.js";
import type { Solver } from "./solver.js";

/** The synthetic field under which an object stores a property's getter. */
const getterKey = (name: string) => `get ${name}`;

export class Dispatch {
  private readonly files: FlowFile[] = [];
  private readonly getterNames = new Set<string>();
  /** The methods that subclasses define, by base class and method name. */
  private readonly overrides = new Map<ObjectValue, Map<string, Cell>>();

  constructor(private readonly solver: Solver) {}

  connect(added: readonly FlowFile[]): void {
    const known = new Set(this.getterNames);
    for (const file of added) {
      for (const fn of file.functions) this.define(fn);
      this.callOverrides(file);
    }
    const fresh = new Set([...this.getterNames].filter((name) => !known.has(name)));
    for (const file of fresh.size > 0 ? this.files : []) this.callGetters(file, fresh);
    for (const file of this.getterNames.size > 0 ? added : []) this.callGetters(file, this.getterNames);
    this.files.push(...added);
  }

  private define(fn: FunctionValue): void {
    const { file, fact, id } = fn;
    if (!fact.isGetter && file.unitOf(id)?.role !== "method") return;
    for (const { to } of file.movesOutOf((fact.isGetter ? fact.results[0] : fact.value) ?? -1)) {
      const { base, name } = file.place(to);
      if (base === undefined || name === CONSTRUCTOR) continue;
      if (!fact.isGetter) this.noteOverride(file.cell(base), name, file.cell(fact.value));
      else this.solver.store(file.cell(base), getterKey(name), file.cell(fact.value), LINK);
      if (fact.isGetter) this.getterNames.add(name);
    }
  }

  private noteOverride(subclasses: Cell, name: string, method: Cell): void {
    const { graph } = this.solver;
    const bases = new Set<ObjectValue>();
    const climb = (from: Cell | undefined) => {
      if (!from) return;
      graph.watch(from, (base) => {
        if (base.kind !== "class" || bases.has(base)) return;
        bases.add(base);
        graph.connect(method, this.overridesOf(base, name), LINK);
        climb(base.parents);
      });
    };
    for (const subclass of subclasses.values) if (subclass.kind === "class") climb(subclass.parents);
  }

  private overridesOf(base: ObjectValue, name: string): Cell {
    return remember(
      remember(this.overrides, base, () => new Map<string, Cell>()),
      name,
      () => new Cell(),
    );
  }

  /** Only calls on `this` need these edges. Any other receiver already holds the concrete classes that flow into it. */
  private callOverrides(file: FlowFile): void {
    for (const call of file.flow.calls) {
      const { base, name } = file.place(call.callee);
      if (base === undefined || !isOwnReceiver(file, base)) continue;
      for (const owner of file.valuesOf(base).filter(isObject)) {
        if (owner.kind !== "class") continue;
        const through = this.overridesOf(owner, name);
        this.solver.graph.watch(through, (target) => {
          if (isFunction(target)) this.solver.callFunction({ file, call, target, through, isOverride: true }, true);
        });
      }
    }
  }

  private callGetters(file: FlowFile, names: ReadonlySet<string>): void {
    const reads = new Map<PlaceId, Use[]>();
    for (const use of file.flow.uses) {
      let place = use.kind === "write" ? file.place(use.place).base : use.place;
      for (; use.kind !== "type" && place !== undefined; place = file.place(place).base)
        if (names.has(file.place(place).name)) append(reads, place, use);
    }
    for (const [callee, uses] of reads) {
      const { base, name } = file.place(callee);
      if (base === undefined) continue;
      const through = this.solver.load(file.cell(base), getterKey(name));
      const calls = uses.map((use): GetterCall => {
        const { start, end, fn } = use;
        return { start, end, fn, callee, nameAt: start, arguments: [], results: [], usage: "used", standsFor: use };
      });
      this.solver.graph.watch(through, (target) => {
        if (isFunction(target)) for (const call of calls) this.solver.invoke({ file, call, target, through }, []);
      });
    }
  }
}

/** `this`, or a parameter that is bound to it, such as Python's `self`. */
function isOwnReceiver(file: FlowFile, place: PlaceId): boolean {
  const { kind } = file.place(place);
  const isGivenSelf = () => file.movesInto(place).some(({ from }) => file.place(from).kind === "self");
  return kind === "self" || (kind === "parameter" && isGivenSelf());
}
