// What the index keeps of a file's facts. All of it is ready to store, so that a build's main thread only writes.
import { deflateSync } from "node:zlib";
import type { Language } from "../../languages/language.js";
import { itemAt, uniqueBy } from "../../model/collections.js";
import { Lines } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import type { Unit } from "../facts.js";
import { EXPORTS, type ImportFact, type PlaceId } from "../flow-facts.js";
import type { Grammar } from "../grammar.js";
import { embeddedNamesOf } from "./embedded-names.js";
import { importSpotsOf } from "./import-spots.js";
import { type Link, linksOf, nameOfLink } from "./links.js";
import { type DeclaredParameter, parametersOf } from "./parameters.js";
import { type StoredSite, sitesOf } from "./sites.js";
import {
  HAS_ROUTES,
  keyOfEvent,
  keyOfExport,
  keyOfName,
  OPENS_PACKAGES,
  PASSES_ON_ALL,
  PASTE,
  PASTES_TOKENS,
} from "./terms.js";
import { addTypeFacts, type Derivation } from "./type-facts.js";
import { termsOfUnits, type UnitTerms } from "./unit-terms.js";
import { useSpotsOf } from "./use-spots.js";
import { FileCalls } from "./wiring/calls.js";
import type { Wiring } from "./wiring/facts.js";
import { wiringOf } from "./wiring/wiring.js";

export interface StoredOutline {
  units: Unit[];
  /** The package that the file declares itself part of. */
  package?: string;
  /** The packages that it imports for every file of the project, as `global using` does. */
  opened?: string[];
  /** In a language with overloads, by the position of each function. */
  parameters?: Record<number, DeclaredParameter[]>;
}

/** A type's `extends` or `implements` clause. `site` names the base, and the lines are the declaration's. */
export interface StoredDerivation {
  type?: PlaceId;
  site: number;
  firstLine: number;
  lastLine: number;
}

export interface StoredLinks {
  links: Link[];
  sites: StoredSite[];
  derivations: StoredDerivation[];
  wiring?: Wiring;
}

export type StoredImport = Pick<ImportFact, "module" | "name">;

export type UnitRow = UnitTerms & Pick<Unit, "category" | "handle" | "name" | "kind" | "role" | "owner">;

export interface FileSummary {
  lines: number;
  calls: number;
  hasErrors: boolean;
  units: UnitRow[];
  imports: StoredImport[];
  /** The keys of the names that it uses, and of those that it exports. */
  mentions: string;
  /** A `StoredOutline` and `StoredLinks` as deflated JSON, whose checksum also shows damage. */
  outline: Buffer;
  links: Buffer;
}

/** This modifies the extraction's flow facts, so they must not be used afterwards. */
export function summaryOf(
  extraction: Extraction,
  { language, tally }: Pick<Grammar, "language" | "tally">,
): FileSummary {
  const { facts, tags, lowering } = extraction;
  const { units, flow, errors } = facts;
  const { text } = lowering.builder;
  const lines = new Lines(text);
  const imports = flow.imports.map(({ module, name }) => ({ module, name }));
  const stored = storedLinksOf(extraction, language, lines);
  const packages = tags.filter(({ kind }) => kind === "package");
  const declared = packages.find((tag) => !tag.has("opened"));
  const opened = packages.filter((tag) => tag.has("opened")).map((tag) => lowering.builder.textOf(tag));
  const outline: StoredOutline = {
    units,
    package: declared && lowering.builder.textOf(declared),
    opened: opened.length > 0 ? opened : undefined,
    parameters: lowering.rules.overloads ? parametersOf(facts, text) : undefined,
  };
  return {
    lines: lines.count,
    calls: flow.calls.length,
    hasErrors: errors.length > 0,
    units: termsOfUnits(units, text, (line) => lines.startOf(line), tally).map((terms) => {
      const { category, handle, name, kind, role, owner } = itemAt(units, terms.position);
      return { category, handle, name, kind, role, owner, ...terms };
    }),
    imports: uniqueBy(imports, ({ module, name }) => `${module}\0${name}`),
    mentions: `${mentionsIn(stored, lowering.rules.exports === "all")} ${opened.length > 0 ? OPENS_PACKAGES : ""}`,
    outline: packed(outline),
    links: packed(stored),
  };
}

function storedLinksOf(extraction: Extraction, { routes }: Language, lines: Lines): StoredLinks {
  const { facts, lowering } = extraction;
  const derivations = addTypeFacts(extraction);
  const spots = [
    ...importSpotsOf(extraction),
    ...embeddedNamesOf(extraction),
    ...useSpotsOf(facts.flow, lowering.builder.text, lines),
  ];
  const links = linksOf(extraction);
  const sites = sitesOf(extraction, spots, links, lines);
  const wiring = wiringOf(new FileCalls(extraction, sites, lines), routes, links);
  return { links, sites, derivations: storedDerivations(derivations, sites, lines), wiring };
}

function storedDerivations(derivations: readonly Derivation[], sites: readonly StoredSite[], lines: Lines) {
  const byPlaceAndLine = new Map(
    derivations.length > 0 ? sites.map(([place, , line], at) => [`${place}@${line}`, at]) : [],
  );
  return derivations.flatMap(({ type, base, clause, block }): StoredDerivation[] => {
    const site = byPlaceAndLine.get(`${base}@${lines.lineAt(clause.start)}`);
    return site === undefined
      ? []
      : [{ type, site, firstLine: lines.lineAt(block.start), lastLine: lines.lineAt(block.end) }];
  });
}

function mentionsIn({ links, sites, wiring }: StoredLinks, exportsImports: boolean): string {
  const names = new Set<string>();
  for (const site of sites) {
    const link = itemAt(links, site[0]);
    if (site[1] !== "declaration" || link.imported) names.add(nameOfLink(link)).add(link.name ?? "");
  }
  const exported = links.flatMap(({ base, name }) => (base === EXPORTS && name ? [keyOfExport(name)] : []));
  const passesOn = links[EXPORTS]?.inherits || (exportsImports && links.some(({ imported }) => imported?.wildcard));
  for (const { event } of wiring?.events ?? []) names.add(keyOfEvent(event));
  if (wiring && (wiring.routes.length + wiring.mounts.length > 0 || wiring.globalPrefix)) names.add(HAS_ROUTES);
  if ([...names].some((name) => name.includes(PASTE))) names.add(PASTES_TOKENS);
  return [...[...names].map(keyOfName), ...exported, ...(passesOn ? [PASSES_ON_ALL] : [])].join(" ");
}

function packed(value: StoredOutline | StoredLinks): Buffer {
  return deflateSync(JSON.stringify(value), { level: 1 });
}
