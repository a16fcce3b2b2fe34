// Checks the index's edges with a language server, which confirms or refutes them and adds those that are missing.

import type { ServerSession } from "../lsp/session.js";
import type { ServerLocation } from "../lsp/types.js";
import { groupBy, uniqueBy } from "../model/collections.js";
import { holds } from "../model/lines.js";
import { type Edge, edgeAt, inSourceOrder, isFirm, keyOfSpot, type Spot } from "../resolve/edge.js";
import { sitesWithin } from "../resolve/edges.js";
import type { Resolver } from "../resolve/resolver.js";
import type { Target } from "../resolve/target.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Confirmer } from "./confirmer.js";
import { coveredBy, type Definition, defines, verdictOn } from "./verdict.js";

/** The most definition requests for one call. */
const MAX_REQUESTS = 300;
/**
 * These edges say that a call may dispatch to the target. A server returns the static declaration, which refutes none.
 */
const BY_DISPATCH: readonly Edge["basis"][] = ["override", "interface", "assignment"];

const confirmed = (edge: Edge): Edge => ({ ...edge, confidence: "confirmed" });

export class EdgeJudge {
  readonly refuted: Edge[] = [];
  /** How many call sites went unchecked because of `MAX_REQUESTS`. */
  unasked = 0;
  private asked = 0;

  constructor(
    private readonly files: Resolver["files"],
    private readonly confirmer: Confirmer,
  ) {}

  /** Checks incoming edges against the server's references to the targets. */
  async uses(targets: readonly Target[], edges: Edge[]): Promise<Edge[]> {
    const target = targets.find((each) => this.files.unitOf(each)?.category === "symbol");
    const home = target && this.fileOf(target.path);
    const session = home && (await this.sessionFor(home, edges.length > 0));
    if (!target || !home || !session) return edges;
    const { serverDocuments } = this.confirmer.call.engine.workspace.settings.limits;
    const others = [...new Set(edges.map(({ path }) => path))]
      .slice(0, serverDocuments / 2)
      .flatMap((path) => this.fileOf(path) ?? []);
    const position = home.lines.positionAt(this.files.unitOf(target)?.nameAt ?? 0);
    const listed = await session.references(
      home,
      position,
      others.filter(({ absolute }) => session.languageOf(absolute)),
    );
    if (!listed.ok) {
      this.confirmer.obstacles.add(listed.reason);
      return edges;
    }
    const isListed = coveredBy(listed.value);
    const judged = await Promise.all(
      edges.map(async (edge) => {
        const file = this.fileOf(edge.path);
        if (file && isListed(file.absolute, edge)) return [confirmed(edge)];
        return this.judged([edge], await this.definitionsAt(session, edge));
      }),
    );
    const added = listed.value.flatMap((location) => this.edgeFrom(location, target) ?? []);
    return uniqueBy([...judged.flat(), ...added], keyOfSpot).sort(inSourceOrder);
  }

  /** Checks the outgoing edges of some units of one file, by asking for the definition of each call. */
  async calls(targets: readonly Target[], edges: Edge[]): Promise<Edge[]> {
    const file = this.files.at(targets[0]?.path ?? "");
    const source = file && this.fileOf(file.path);
    const session = source && (await this.sessionFor(source, edges.length > 0));
    if (!file || !session) return edges;
    const bySpot = groupBy(edges, keyOfSpot);
    const sites = targets.flatMap(({ position }) => sitesWithin(file, position));
    const judged = await Promise.all(
      sites.map(async (site) => {
        const [, usage, line, column] = site;
        const spot = { path: file.path, line, column };
        const own = bySpot.get(keyOfSpot(spot)) ?? [];
        const isValueOfFunction = own.some(({ target }) => this.files.unitOf(target)?.fn !== undefined);
        if (usage !== "call" && !isValueOfFunction) return own;
        const found = await this.definitionsAt(session, spot);
        const kept = this.judged(own, found);
        if (kept.some(({ confidence }) => confidence === "confirmed")) return kept;
        const added = found.flatMap(({ file: home, facts, unit }) =>
          home && facts && unit && this.files.at(home.path)
            ? [{ path: home.path, position: facts.units.indexOf(unit) }]
            : [],
        );
        return [...added.map((target) => edgeAt(file, site, target, "language server")), ...kept];
      }),
    );
    return judged.flat();
  }

  private judged(edges: readonly Edge[], found: readonly Definition[]): Edge[] {
    return edges.flatMap((edge) => {
      const state = verdictOn(found, {
        isClaimed: (each) => this.isTarget(each, edge.target),
        isAnother: (each) => !BY_DISPATCH.includes(edge.basis) && isAnother(each, edge),
      });
      if (state === "refuted") this.refuted.push(edge);
      return state === "refuted" ? [] : [state === "confirmed" ? confirmed(edge) : edge];
    });
  }

  /** A constructor and its class count as the same target. */
  private isTarget(definition: Definition, target: Target): boolean {
    const { file, facts, unit } = definition;
    const own = this.files.unitOf(target);
    if (!own || !unit || file?.path !== target.path) return false;
    const isConstructor = unit.parent === target.position || own.parent === facts?.units.indexOf(unit);
    return isConstructor || defines(definition, target.path, own);
  }

  private async definitionsAt(session: ServerSession, spot: Spot): Promise<Definition[]> {
    const file = this.fileOf(spot.path);
    if (!file || !session.languageOf(file.absolute)) return [];
    if (this.asked++ >= MAX_REQUESTS) {
      this.unasked++;
      return [];
    }
    const found = await this.confirmer.definitions(session, file, file.lines.offsetAt(spot));
    if (!found.ok) this.confirmer.obstacles.add(found.reason);
    return found.ok ? found.value : [];
  }

  /** Undefined for a declaration or a comment, where the index has no site. */
  private edgeFrom({ absolute, start, end }: ServerLocation, target: Target): Edge | undefined {
    const file = this.files.at(this.confirmer.call.engine.workspace.fence.display(absolute));
    const site = file?.sites.findLast(
      ([, , line, column]) => line === end.line && column < end.column && (line > start.line || column >= start.column),
    );
    return file && site && edgeAt(file, site, target, "language server");
  }

  private async sessionFor(file: SourceFile, isWorthStarting: boolean): Promise<ServerSession | undefined> {
    const session = await this.confirmer.session(file, isWorthStarting);
    return session.ok ? session.value : undefined;
  }

  private fileOf(path: string): SourceFile | undefined {
    const file = this.confirmer.call.snapshot.tryRead(path);
    return file.ok ? file.value : undefined;
  }
}

/**
 * Whether a definition rules an edge out: it is a library's or another function's. For a guessed edge, a member of any
 * other type does too.
 */
function isAnother({ file, facts, unit, offset }: Definition, edge: Edge): boolean {
  if (!file || unit?.fn !== undefined) return true;
  return !isFirm(edge) && (facts?.units ?? []).some((each) => each.role === "type" && holds(each, offset));
}
