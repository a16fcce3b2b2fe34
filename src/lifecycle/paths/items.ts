// Nests a function's flat facts into a tree of control constructs, as input for the graph builder.
import { covers, type Span } from "../../model/lines.js";
import type { Control } from "../../syntax/control-facts.js";
import type { MoveKind } from "../../syntax/flow-facts.js";
import type { FunctionValue } from "../values/graph.js";
import type { Step } from "./control-flow.js";

export interface Item extends Span {
  /** An item has either a `step`, or a `construct` with children. */
  step?: Step;
  construct?: Exclude<Control, { kind: "await" | "assignment" }>;
  children: Item[];
}

/** The order of items that end at the same offset: a value is made, then awaited, then stored. */
const ORDER = ["use", "closure", "call", "construct", "await", "move", "assignment"];
/** The nesting of constructs that have the same span, outermost first. */
const NESTING = ["labelled", "return", "throw", "loop"];
const RUN_TIME_MOVES = new Set<MoveKind>(["assign", "property", "destructure", "return", "pass"]);

const orderOf = ({ step }: Item) => ORDER.indexOf(step?.kind ?? "construct");

function depthOf({ construct }: Item): number {
  if (!construct) return NESTING.length + 1;
  return NESTING.includes(construct.kind) ? NESTING.indexOf(construct.kind) : NESTING.length;
}

/** Each list is in evaluation order. */
export function itemsOf(fn: FunctionValue): Item[] {
  const top: Item[] = [];
  const open: Item[] = [];
  const all = flatItemsOf(fn).sort((a, b) => a.start - b.start || b.end - a.end || depthOf(a) - depthOf(b));
  for (const item of all) {
    for (let last = open.at(-1); last && last.end <= item.start; last = open.at(-1)) open.pop();
    (open.findLast((around) => covers(around, item))?.children ?? top).push(item);
    if (item.construct) open.push(item);
  }
  for (const list of [top, ...all.map(({ children }) => children)])
    if (list.length > 1) list.sort((a, b) => a.end - b.end || orderOf(a) - orderOf(b) || b.start - a.start);
  return top;
}

function flatItemsOf({ file, id }: FunctionValue): Item[] {
  const items: Item[] = [];
  const add = ({ start, end }: Span, step?: Step, construct?: Item["construct"]) =>
    items.push({ start, end, step, construct, children: [] });
  for (const event of file.within(id, "uses")) if (event.kind !== "type") add(event, { kind: "use", event });
  for (const event of file.within(id, "calls")) add(event, { kind: "call", event });
  for (const { fact: event } of file.closuresIn(id)) add(event, { kind: "closure", event });
  for (const event of file.within(id, "moves").filter(({ kind }) => RUN_TIME_MOVES.has(kind)))
    add({ start: Math.min(event.at, event.end), end: event.end }, { kind: "move", event });
  for (const event of file.within(id, "controls")) {
    if (event.kind === "await") add(event, { kind: "await", event });
    else if (event.kind === "assignment") add(event, { kind: "assignment", event });
    else if (event.kind !== "test" || event.operator === "and" || event.operator === "or") add(event, undefined, event);
  }
  return items;
}

/** Groups items by the part of a construct that contains them. A last group holds those in no part. */
export function partition(items: readonly Item[], parts: readonly (Span | undefined)[]): Item[][] {
  const groups: Item[][] = [...parts, undefined].map(() => []);
  let last = 0;
  for (const item of items) {
    const holdsIt = (part: Span | undefined) => part !== undefined && covers(part, item);
    // Consecutive items usually share a part, so trying the last one first keeps a large switch cheap.
    if (!holdsIt(parts[last])) last = parts.findIndex(holdsIt);
    groups.at(last)?.push(item);
  }
  return groups;
}
