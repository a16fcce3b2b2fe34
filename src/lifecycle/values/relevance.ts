// Decides whether an argument justifies reading the callee's file.
import { pathOf } from "../../syntax/flow-facts.js";
import { type Cell, type FunctionValue, isObject, type Value } from "./graph.js";
import { hasLifetime } from "./short-lived.js";

const DEEPEST = 4;

/** Caches its answers, so an instance is valid only while the graph is unchanged. */
export class Relevance {
  private readonly depthTried = new Map<Cell, number>();
  private readonly found = new Set<Cell>();

  constructor(private readonly isFollowed: (fn: FunctionValue) => boolean) {}

  /** Whether a cell holds a followed function or a short-lived value, directly or in a field or capture. */
  isIn(cell: Cell, depth = DEEPEST): boolean {
    if (this.found.has(cell)) return true;
    if (depth <= (this.depthTried.get(cell) ?? 0)) return false;
    this.depthTried.set(cell, depth);
    const found = cell.values.some((value) => this.isOf(value, depth - 1));
    if (found) this.found.add(cell);
    return found;
  }

  private isOf(value: Value, depth: number): boolean {
    if (hasLifetime(value)) return true;
    if (value.kind === "function")
      return this.isFollowed(value) || capturedCells(value).some((cell) => this.isIn(cell, depth));
    if (!isObject(value)) return false;
    const { parents, fields } = value;
    return (
      (parents !== undefined && this.isIn(parents, depth)) ||
      [...fields.values()].some((cell) => this.isIn(cell, depth))
    );
  }
}

function capturedCells({ file, id }: FunctionValue): Cell[] {
  return file.within(id, "uses").flatMap(({ kind, place }) => {
    const { slot } = pathOf(file.flow, place);
    const declared = file.place(slot);
    return kind === "type" || declared.owner === id || declared.kind === "import" ? [] : [file.cell(slot)];
  });
}
