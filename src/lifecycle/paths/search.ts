// The basic searches on a control-flow graph, on which the other path queries build.
import { remember } from "../../model/collections.js";
import type { Await } from "../../syntax/control-facts.js";
import type { Move, PlaceId } from "../../syntax/flow-facts.js";
import type { FunctionValue } from "../values/graph.js";
import { graphOf } from "./builder.js";
import type { Event, Node } from "./control-flow.js";

export type NodeTest = (node: Node) => boolean;

export const normalSuccessors = ({ next }: Node): readonly Node[] => next;
export const allSuccessors = ({ next, onThrow }: Node): readonly Node[] => (onThrow ? [...next, onThrow] : next);

/** The nodes reachable from `from` in one or more steps. */
export function reachable(from: Iterable<Node>, successors = normalSuccessors): Set<Node> {
  const reached = new Set<Node>();
  for (const node of from) for (const next of successors(node)) reached.add(next);
  for (const node of reached) for (const next of successors(node)) reached.add(next);
  return reached;
}

/** The nearest node after an event that passes `isWanted`. Follows non-throwing paths, and never past `stops`. */
export function findAfter(fn: FunctionValue, event: Event, isWanted: NodeTest, stops?: NodeTest): Node | undefined {
  const reached = new Set(graphOf(fn).nodesOf(event).flatMap(normalSuccessors));
  for (const node of reached) {
    if (stops?.(node)) continue;
    if (isWanted(node)) return node;
    for (const next of node.next) reached.add(next);
  }
  return undefined;
}

/** Whether `later` can follow `earlier` within the same iteration of the loops around `earlier`. */
export function comesAfter(fn: FunctionValue, earlier: Event, later: Event): boolean {
  return findAfter(fn, earlier, ({ event }) => event === later, endsIterationOf(fn, earlier)) !== undefined;
}

/** Matches the iteration ends of the loops around an event. */
export function endsIterationOf(fn: FunctionValue, event: Event): NodeTest {
  const rounds = new Set<Node>();
  for (const node of graphOf(fn).nodesOf(event))
    for (let scope = node.scope; scope; scope = scope.outer) rounds.add(scope.iteration);
  return (node) => rounds.has(node);
}

const suspensions = new WeakMap<FunctionValue, Map<Node, Await>>();

/** An `await` that can be the last one before an event. */
export function suspensionBefore(fn: FunctionValue, event: Event): Await | undefined {
  const last = remember(suspensions, fn, () => lastSuspensions(fn));
  const nodes = last.size === 0 ? [] : graphOf(fn).nodesOf(event);
  return nodes.flatMap((node) => last.get(node) ?? [])[0];
}

function lastSuspensions(fn: FunctionValue): Map<Node, Await> {
  const found = new Map<Node, Await>();
  for (const each of fn.file.controls("await", fn.id).sort((a, b) => b.end - a.end)) {
    const onward = (node: Node) =>
      node.kind === "await" && node.event !== each ? [] : allSuccessors(node).filter((next) => !found.has(next));
    for (const node of reachable(graphOf(fn).nodesOf(each), onward)) found.set(node, each);
  }
  return found;
}

const handling = new WeakMap<FunctionValue, boolean>();
const recoveries = new WeakMap<Node, { node?: Node }>();

/** The end of the handler that catches an error thrown at an event. A handler that always rethrows does not count. */
export function handlerOf(fn: FunctionValue, event: Event): Node | undefined {
  if (!remember(handling, fn, () => fn.file.controls("try", fn.id).length > 0)) return undefined;
  const [node] = graphOf(fn).nodesOf(event);
  const landing = node?.kind === "jump" ? node.next[0] : node?.onThrow;
  const ends = ({ kind }: Node) => kind === "recover" || kind === "exit";
  const find = (from: Node) => [from, ...reachable([from], (each) => (ends(each) ? [] : each.next))].find(ends);
  return landing && remember(recoveries, landing, () => ({ node: find(landing) })).node;
}

export const isCaught = (fn: FunctionValue, event: Event): boolean => handlerOf(fn, event) !== undefined;

/** The moves into a variable that can reach an event. `undefined` stands for the variable's value on entry. */
export function reachingDefinitions(fn: FunctionValue, place: PlaceId, event: Event): (Move | undefined)[] {
  if (!fn.file.movesInto(place).some((move) => move.fn === fn.id && move.kind !== "type")) return [undefined];
  const graph = graphOf(fn);
  const moveAt = (node: Node) => (node.kind === "move" && node.event.to === place ? [node.event] : []);
  const back = (node: Node) => (node.event !== event && moveAt(node).length > 0 ? [] : node.previous);
  const before = reachable(graph.nodesOf(event), back);
  const moves = [...before].flatMap(moveAt);
  return moves.length === 0 || before.has(graph.entry) ? [...moves, undefined] : moves;
}
