// The graph says that a cell may hold a value. A witness is one path by which it does, with calls and returns matched.
import type { Cell, Edge, FunctionValue, Invocation, Step, Value } from "./graph.js";

/** A calling context: the call through which each function was entered, latest first. */
export interface Context {
  invocation: Invocation;
  outer?: Context;
}

export function enteredBy(context: Context | undefined, fn: FunctionValue): Invocation | undefined {
  for (let at = context; at; at = at.outer) if (at.invocation.target === fn) return at.invocation;
  return undefined;
}

export interface Witness {
  /** The path from the value's origin to the cell. */
  steps: Step[];
  /** The calling context in which the value originated. */
  context?: Context;
}

interface Trail {
  cell: Cell;
  context?: Context;
  /** The steps from this cell to that of `next`. */
  steps: Step[];
  next?: Trail;
}

const DEEPEST_OBJECT = 4;
const MAX_EDGES = 4_000;

/** Whether the search may follow a step backwards. */
export type StepFilter = (step: Step, context: Context | undefined) => boolean;

export function findWitness(cell: Cell, value: Value, context?: Context, allows?: StepFilter): Witness | undefined {
  return new Search(allows).run(cell, value, context, DEEPEST_OBJECT);
}

class Search {
  private edgesLeft = MAX_EDGES;

  constructor(private readonly allows?: StepFilter) {}

  run(cell: Cell, value: Value, context: Context | undefined, depth: number): Witness | undefined {
    const queue: Trail[] = [{ cell, context, steps: [] }];
    const visited = new Map<Cell, Set<Invocation | undefined>>();
    for (const trail of queue) {
      if (trail.cell.own?.includes(value)) return { steps: stepsOf(trail), context: trail.context };
      for (const edge of trail.cell.incoming ?? []) {
        if (!edge.from.holds(value)) continue;
        if (this.edgesLeft-- <= 0) return undefined;
        const earlier = this.followBack(edge, trail, depth);
        const contexts = visited.get(edge.from) ?? new Set();
        if (!earlier || contexts.has(earlier.context?.invocation)) continue;
        visited.set(edge.from, contexts.add(earlier.context?.invocation));
        queue.push(earlier);
      }
    }
    return undefined;
  }

  private followBack({ from, step }: Edge, next: Trail, depth: number): Trail | undefined {
    const { context } = next;
    if (this.allows && !this.allows(step, context)) return undefined;
    const trail: Trail = { cell: from, context, steps: [step], next };
    switch (step.kind) {
      case "argument": {
        const entered = enteredBy(context, step.invocation.target);
        if (!entered) return { ...trail, context: { invocation: step.invocation, outer: context } };
        if (entered.call === step.invocation.call) return trail;
        // A recursive call's argument can originate at another call site.
        return isRecursive(entered)
          ? { ...trail, context: { invocation: step.invocation, outer: context } }
          : undefined;
      }
      case "result":
        return { ...trail, context: { invocation: step.invocation, outer: context } };
      case "load": {
        if (depth === 0) return trail;
        const object = this.run(step.base, step.object, context, depth - 1);
        return object && { ...trail, context: object.context, steps: [...object.steps, step] };
      }
      default:
        return outlivesItsCall(step) ? { ...trail, context: undefined } : trail;
    }
  }
}

function isRecursive({ file, call, target }: Invocation): boolean {
  return file === target.file && target.fact.start <= call.start && call.end <= target.fact.end;
}

/** Any call may have stored into a field or an outer variable, so the calling context is lost at such a step. */
function outlivesItsCall(step: Step): boolean {
  if (step.kind !== "move") return step.kind === "stored";
  const { kind, owner } = step.file.place(step.move.to);
  return step.move.kind === "assign" && (kind === "field" || owner !== step.move.fn);
}

function stepsOf(first: Trail): Step[] {
  const steps: Step[] = [];
  for (let trail: Trail | undefined = first; trail; trail = trail.next) steps.push(...trail.steps);
  return steps;
}
