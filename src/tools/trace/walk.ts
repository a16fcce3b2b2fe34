// A breadth-first walk of the graph around an entry.

import type { EdgeJudge } from "../../confirm/edges.js";
import { groupBy, itemAt } from "../../model/collections.js";
import type { Indexed } from "../../outline/indexed.js";
import { type Edge, isFirm, keyOfSpot, mayCall, type Spot } from "../../resolve/edge.js";
import { keyOfTarget, type Target } from "../../resolve/target.js";
import { subtypesOf, supertypesOf } from "../../resolve/type-edges.js";
import type { Unit } from "../../syntax/facts.js";

export const GRAPH_DIRECTIONS = ["callers", "callees", "references", "supertypes", "subtypes"] as const;
export type GraphDirection = (typeof GRAPH_DIRECTIONS)[number];

/** Whether a direction follows edges out of the subject rather than into it. */
export const isOutward = (direction: GraphDirection): boolean => direction === "callees" || direction === "supertypes";

/** The most units to expand, at one index search each. */
export const MAX_EXPANDED = 200;

export interface Step {
  edge: Edge;
  depth: number;
  /** The entry one level nearer whose expansion found this step. */
  via: Target;
  /** Its far end is expanded at another step. */
  repeated?: boolean;
}

export class GraphWalk {
  /** Whether `MAX_EXPANDED` was reached. */
  isCut = false;
  /** The names that were searched for, and the strings that contain one. */
  readonly names = new Set<string>();
  readonly strings: Spot[] = [];

  constructor(
    private readonly index: Indexed,
    private readonly direction: GraphDirection,
    private readonly judge: EdgeJudge,
    private readonly accepts: (edge: Edge) => boolean,
  ) {}

  /** Nearer steps come first, and name-only ones last. Each unit is expanded once, at its smallest depth. */
  async from(roots: readonly Target[], depth: number): Promise<Step[]> {
    const expanded = new Set(roots.map(keyOfTarget));
    const levels = [await this.branchesOf(roots, 1)];
    for (let reached = 1; reached < depth; reached++) {
      const next: Step[][][] = [];
      for (const branch of itemAt(levels, reached - 1)) {
        const far = this.farEndOf(itemAt(branch, 0).edge);
        if (far.length === 0 || this.index.call.signal.aborted) continue;
        if (far.every((target) => expanded.has(keyOfTarget(target)))) for (const step of branch) step.repeated = true;
        else if (expanded.size > MAX_EXPANDED) this.isCut = true;
        else {
          for (const target of far) expanded.add(keyOfTarget(target));
          next.push(await this.branchesOf(far, reached + 1));
        }
      }
      levels.push(next.flat());
    }
    const steps = levels.flat(2);
    return [...steps.filter(({ edge }) => isFirm(edge)), ...steps.filter(({ edge }) => !isFirm(edge))];
  }

  /** The targets' edges, grouped by the unit at the other end. */
  private async branchesOf(targets: readonly Target[], depth: number): Promise<Step[][]> {
    const found = targets.length > 0 ? await this.edgesOf(targets, depth) : [];
    const isNonSource = (edge: Edge) => Number(this.index.view.roles.roleOf(edge.path) !== "source");
    const ordered = found.filter(this.accepts).sort((a, b) => isNonSource(a) - isNonSource(b));
    const farKey = (edge: Edge) => {
      const far = isOutward(this.direction) ? edge.target : edge.source;
      return `${isFirm(edge)} ${far ? keyOfTarget(far) : keyOfSpot(edge)}`;
    };
    return [...groupBy(ordered, farKey).values()].map((edges) =>
      [...groupBy(edges, ({ confidence }) => confidence).values()]
        .flat()
        .map((edge) => ({ edge, depth, via: itemAt(targets, 0) })),
    );
  }

  private async edgesOf(targets: readonly Target[], depth: number): Promise<Edge[]> {
    const { edges } = this.index;
    if (this.direction === "callees") return this.callees(targets);
    if (this.direction === "supertypes") return targets.flatMap((type) => supertypesOf(edges, type));
    const uses = await edges.usesOf(targets);
    for (const name of uses.names) this.names.add(name);
    if (this.direction === "subtypes") return subtypesOf(edges, targets, uses.edges);
    if (depth === 1) for (const spot of uses.strings) this.strings.push(spot);
    const judged = await this.judge.uses(targets, uses.edges);
    return this.direction === "callers" ? [...judged.filter(mayCall), ...edges.emitsInto(targets, judged)] : judged;
  }

  private async callees(targets: readonly Target[]): Promise<Edge[]> {
    const { edges } = this.index;
    const defined = targets.flatMap((target) => edges.resolver.declarations.definitionsOf(target));
    const inFiles = [...groupBy(defined, ({ path }) => path).values()].map((inFile) =>
      this.judge.calls(
        inFile,
        inFile.flatMap((target) => edges.outOf(target)),
      ),
    );
    return [
      ...edges.callsAmong((await Promise.all(inFiles)).flat()),
      ...defined.flatMap((each) => edges.emitsOutOf(each)),
    ];
  }

  /** The units to expand next. Name-only edges are not followed, and a callback counts as the function around it. */
  private farEndOf(edge: Edge): Target[] {
    if (!isFirm(edge)) return [];
    if (this.direction === "callees") return this.index.edges.runBy(edge);
    if (this.direction === "supertypes") return [edge.target];
    if (this.direction === "subtypes")
      return edge.source && this.unitOf(edge.source)?.role === "type" ? [edge.source] : [];
    return edge.source ? this.symbolAround(edge.source) : [];
  }

  private symbolAround(target: Target): Target[] {
    const unit = this.unitOf(target);
    if (unit?.category === "symbol") return [target];
    return unit?.parent === undefined ? [] : this.symbolAround({ path: target.path, position: unit.parent });
  }

  private unitOf(target: Target): Unit | undefined {
    return this.index.edges.resolver.files.unitOf(target);
  }
}
