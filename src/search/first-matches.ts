import { itemAt } from "../model/collections.js";

interface Placed {
  path: string;
  line: number;
  column: number;
}

const inOrder = (a: Placed, b: Placed) =>
  a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;

/** Counts matches that arrive in any order, and holds only the first few by path and position. */
export class FirstMatches<T extends Placed> {
  total = 0;
  /** How many matches each file has. */
  readonly counts = new Map<string, number>();
  private held: T[] = [];
  private lastPath?: string;

  constructor(readonly size: number) {}

  /** `make` is not called for matches that cannot be among the first. */
  add(path: string, amount: number, make: () => readonly T[]): void {
    if (amount === 0) return;
    this.total += amount;
    this.counts.set(path, (this.counts.get(path) ?? 0) + amount);
    if (this.lastPath !== undefined && path > this.lastPath) return;
    for (const match of make()) this.held.push(match);
    if (this.held.length < this.size * 2) return;
    this.held = this.from(0);
    this.lastPath = itemAt(this.held, this.size - 1).path;
  }

  from(offset: number): T[] {
    return this.held.sort(inOrder).slice(offset, this.size);
  }
}
