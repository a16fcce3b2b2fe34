// Accounts for every occurrence of a definition's names: each is a use, belongs to another symbol, or is unexplained.
import { setImmediate as nextTurn } from "node:timers/promises";
import { uniqueBy } from "../../model/collections.js";
import { nameOfLink } from "../../syntax/indexing/links.js";
import type { StoredSite } from "../../syntax/indexing/sites.js";
import { PASTE, PASTES_TOKENS } from "../../syntax/indexing/terms.js";
import { type Edge, edgeAt, inSourceOrder, isFirm, keyOfSpot, type Spot } from "../edge.js";
import type { ImportGraph } from "../import-graph.js";
import type { LinkedFile } from "../linked-file.js";
import type { Target } from "../target.js";
import { isOnLead, type Lead, Leads } from "./leads.js";
import { type MatcherParts, UseMatcher } from "./matcher.js";
import { Sought } from "./sought.js";

const FILES_A_TURN = 25;

export interface Uses {
  /** In source order. An unexplained occurrence is a name-only edge. */
  edges: Edge[];
  /** Where one of the names may be made at run time or by a macro: a string that spells it, or a piece that `##` joins. */
  strings: Spot[];
  /** The definition's own names, and those that exports give it. */
  names: string[];
}

export interface SearchParts extends MatcherParts {
  importGraph(): Promise<ImportGraph>;
  signal: AbortSignal;
}

export class UseSearch {
  private readonly sought: Sought;
  private readonly leads: Leads;
  private readonly matcher: UseMatcher;
  private readonly strings: Spot[] = [];

  constructor(
    private readonly parts: SearchParts,
    targets: readonly Target[],
  ) {
    this.sought = new Sought(targets, parts.resolver, parts.dispatch);
    this.leads = new Leads(this.sought, parts.resolver);
    this.matcher = new UseMatcher(this.sought, parts);
  }

  async run(): Promise<Uses> {
    const { starts } = this.sought;
    for (const start of starts) this.leads.addDefinition(start);
    const edges: Edge[][] = [];
    for (const lead of this.leads) {
      for (const path of new Set(await this.filesOf(lead, starts))) {
        if (edges.length % FILES_A_TURN === 0) await nextTurn();
        if (this.parts.signal.aborted) break;
        const file = this.parts.resolver.files.at(path);
        // A default export and a constructor are also used without their names.
        const sites = lead.exporter || this.sought.isConstructor ? file?.sites : file?.sitesNamed(lead.name);
        edges.push(file && sites ? sites.flatMap((site) => this.visit(file, site, lead) ?? []) : []);
      }
    }
    const { names } = this.leads;
    const inOrder = <T extends Spot>(spots: T[]) => uniqueBy(spots, keyOfSpot).sort(inSourceOrder);
    return { edges: inOrder(edges.flat()), strings: inOrder([...this.strings, ...this.pastedAs(names)]), names };
  }

  private async filesOf({ name, within, exporter }: Lead, homes: readonly Target[]): Promise<readonly string[]> {
    if (within) return [within];
    if (exporter) return (await this.parts.importGraph()).importersOf(exporter);
    const { files } = this.parts.resolver;
    const isLinked = homes.some(({ path }) => files.at(path)?.language.scopes.prototypes);
    return [...homes, ...files.store.filesMentioning(name), ...(isLinked ? files.store.named(name) : [])].map(
      ({ path }) => path,
    );
  }

  private visit(file: LinkedFile, site: StoredSite, lead: Lead): Edge | undefined {
    const [place, usage, , , , detail] = site;
    const { isConstructor } = this.sought;
    if (!isOnLead(file, site, lead)) {
      return isConstructor && usage === "call" && file.isSelf(place) ? this.matcher.resolved(file, site) : undefined;
    }
    if (isConstructor && usage !== "call") this.leads.addHeirs(file, site);
    const edge = lead.isCopy ? this.matchCopy(file, site) : this.match(file, site);
    const handsOn = (usage === "read" || usage === "import" || usage === "export") && !detail?.qualifies;
    if (edge && handsOn && isFirm(edge)) this.leads.addHolders(file, place);
    else if (edge && handsOn) this.leads.addVariables(file, place);
    return edge;
  }

  private match(file: LinkedFile, site: StoredSite): Edge | undefined {
    const { matcher, sought } = this;
    const { files } = this.parts.resolver;
    const [, usage, line, column] = site;
    if (usage === "declaration") return matcher.resolved(file, site) ?? matcher.redefined(file, site);
    if (usage !== "string" && usage !== "unexplained") {
      return matcher.resolved(file, site) ?? matcher.dispatched(file, site) ?? matcher.guessed(file, site);
    }
    const target = sought.targets.find(({ path }) => files.areRelated(file, files.at(path)));
    if (target && usage === "string") this.strings.push({ path: file.path, line, column });
    return target && usage === "unexplained" ? edgeAt(file, site, target, "unexplained") : undefined;
  }

  private matchCopy(file: LinkedFile, site: StoredSite): Edge | undefined {
    const [place, usage] = site;
    if (usage !== "call") return undefined;
    const { kind, from = [] } = file.link(place);
    const named = kind === "field" ? [] : from.filter((source) => this.leads.isName(nameOfLink(file.link(source))));
    return (
      this.matcher.resolved(file, site) ?? named.map((source) => this.matcher.guessed(file, site, source)).find(Boolean)
    );
  }

  private pastedAs(names: readonly string[]): Spot[] {
    const { files } = this.parts.resolver;
    const fits = (piece = "") => {
      const [start = "", end] = piece.split(PASTE);
      return end !== undefined && names.some((name) => name.startsWith(start) && name.endsWith(end));
    };
    return files.store.filesMentioning(PASTES_TOKENS).flatMap(({ path }) => {
      const file = files.at(path);
      const pieces = file?.sites.filter(([place, usage]) => usage === "string" && fits(file.link(place).name)) ?? [];
      return pieces.map(([, , line, column]) => ({ path, line, column }));
    });
  }
}
