// What the index keeps of a file's facts. All of it is ready to store, so that a build's main thread only writes.
import { deflateSync } from "node:zlib";
import { itemAt, uniqueBy } from "../../model/collections.js";
import { Lines } from "../../model/lines.js";
import type { FileFacts, Unit } from "../facts.js";
import type { ImportFact } from "../flow-facts.js";
import { type Link, linksOf, nameOfLink } from "./links.js";
import { type StoredSite, sitesOf } from "./sites.js";
import type { TermTally } from "./term-tally.js";
import { keyOfName } from "./terms.js";
import { termsOfUnits, type UnitTerms } from "./unit-terms.js";

export interface StoredOutline {
  units: Unit[];
}

export interface StoredLinks {
  links: Link[];
  sites: StoredSite[];
}

export type StoredImport = Pick<ImportFact, "module" | "name">;

export type UnitRow = UnitTerms & Pick<Unit, "category" | "handle" | "name" | "kind" | "role" | "owner">;

export interface FileSummary {
  lines: number;
  calls: number;
  hasErrors: boolean;
  units: UnitRow[];
  imports: StoredImport[];
  /** The keys of the names that it uses. */
  mentions: string;
  /** A `StoredOutline` and `StoredLinks` as deflated JSON, whose checksum also shows damage. */
  outline: Uint8Array;
  links: Uint8Array;
}

export function summaryOf(facts: FileFacts, text: string, tally: TermTally): FileSummary {
  const { units, flow, errors } = facts;
  const lines = new Lines(text);
  const links = linksOf(facts);
  const sites = sitesOf(facts, links, text);
  const names = new Set(sites.map(([place]) => nameOfLink(itemAt(links, place))));
  const imports = flow.imports.map(({ module, name }) => ({ module, name }));
  return {
    lines: lines.count,
    calls: flow.calls.length,
    hasErrors: errors.length > 0,
    units: termsOfUnits(units, text, (line) => lines.startOf(line), tally).map((terms) => {
      const { category, handle, name, kind, role, owner } = itemAt(units, terms.position);
      return { category, handle, name, kind, role, owner, ...terms };
    }),
    imports: uniqueBy(imports, ({ module, name }) => `${module}\0${name}`),
    mentions: [...names].map(keyOfName).join(" "),
    outline: packed({ units } satisfies StoredOutline),
    links: packed({ links, sites } satisfies StoredLinks),
  };
}

function packed(value: unknown): Uint8Array {
  // A copy, since a small buffer is a view of a larger one, all of which would be sent.
  return new Uint8Array(deflateSync(JSON.stringify(value), { level: 1 }));
}
