// Every spot where a file names something that may be defined elsewhere.
import { itemAt } from "../../model/collections.js";
import { Lines } from "../../model/lines.js";
import type { FileFacts, Unit } from "../facts.js";
import { ELEMENT, type PlaceId, TOP_LEVEL } from "../flow-facts.js";
import type { Link } from "./links.js";

export type Usage = "call" | "read" | "write" | "type" | "import" | "export";

/** `unit` is the innermost unit around it that is worth naming, or `NO_UNIT`. */
export type StoredSite = [place: PlaceId, usage: Usage, line: number, column: number, unit: number];
export const NO_UNIT = -1;

interface Spot {
  place: PlaceId;
  usage: Usage;
  at: number;
}

export function sitesOf(facts: FileFacts, links: readonly Link[], text: string): StoredSite[] {
  const lines = new Lines(text);
  const declarations = new Set(facts.units.flatMap(({ category, nameAt }) => (category === "symbol" ? [nameAt] : [])));
  const spots = spotsOf(facts, links, text, lines).filter(({ at }) => !declarations.has(at));
  spots.sort((a, b) => a.at - b.at);
  const unitAt = unitFinder(facts.units);
  return spots
    .filter((spot, index) => spot.at !== spots[index - 1]?.at)
    .map(({ place, usage, at }) => {
      const { line, column } = lines.positionAt(at);
      return [place, usage, line, column, unitAt(at)];
    });
}

/** Where two spots coincide, the earlier one in this list says more. */
function spotsOf({ flow }: FileFacts, links: readonly Link[], text: string, lines: Lines): Spot[] {
  const spots: Spot[] = flow.imports.flatMap(({ place, name, at }) => (name ? [{ place, usage: "import", at }] : []));
  const exports = flow.moves.filter(({ kind }) => kind === "export");
  const exported = new Set(exports.map(({ from, at }) => `${from}@${lines.lineAt(at)}`));
  const aliases = aliasesIn(links);
  const unpacked = flow.moves.filter(
    ({ kind, from }) => kind === "destructure" && links[itemAt(links, from).base ?? -1]?.imported,
  );
  const importsAt = new Set(unpacked.map(({ at }) => at));
  for (const { kind, place: last, fn, start, end } of flow.uses) {
    const isExport = fn === TOP_LEVEL && kind !== "call" && exported.has(`${last}@${lines.lineAt(start)}`);
    const chain = text.slice(start, end);
    let usage: Usage = isExport ? "export" : importsAt.has(start) ? "import" : kind;
    // A call that a keyword defers is lowered as a value handed to that keyword.
    if (usage === "read" && text[end] === "(") usage = "call";
    let before = chain.length;
    // Each step of `a.b.c` names something. Steps that a pattern or a call keeps out of this text have their own use.
    for (let place: PlaceId | undefined = last; place !== undefined; place = itemAt(links, place).base) {
      const link = itemAt(links, place);
      if (link.name && link.name !== ELEMENT) {
        before = lastWordIn(chain, link.name, before);
        if (before === -1) break;
        if (mayBeDefinition(link) || aliases.has(link)) spots.push({ place, usage, at: start + before });
      }
      if (usage !== "type") usage = "read";
    }
  }
  return spots;
}

function mayBeDefinition({ kind, units }: Link): boolean {
  return units !== undefined || kind === "field" || kind === "import" || kind === "global" || kind === "module";
}

/** Locals that only pass on a function, an import or a member under its own name. */
function aliasesIn(links: readonly Link[]): Set<Link> {
  const passesOn = (local: Link, source: Link) =>
    source.kind === "function" ||
    source.imported !== undefined ||
    (source.kind === "field" && source.name === local.name);
  return new Set(
    links.filter((link) => link.kind === "local" && link.from?.some((id) => passesOn(link, itemAt(links, id)))),
  );
}

const WORD_CHARACTER = /[\p{L}\p{N}_]/u;

/** Where `word` last stands whole in the text before an offset, or -1. */
function lastWordIn(text: string, word: string, before: number): number {
  if (text === word) return before === text.length ? 0 : -1;
  for (let from = before - word.length; from >= 0; ) {
    const at = text.lastIndexOf(word, from);
    if (at === -1 || !WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length))) return at;
    from = at - 1;
  }
  return -1;
}

/** Answers for offsets in rising order. */
function unitFinder(units: readonly Unit[]): (offset: number) => number {
  let last = NO_UNIT;
  return (offset) => {
    while ((units[last + 1]?.start ?? Number.POSITIVE_INFINITY) <= offset) last++;
    let around = last;
    for (let unit = units[around]; unit && (unit.end <= offset || unit.minor); unit = units[around]) {
      around = unit.parent ?? NO_UNIT;
    }
    return around;
  };
}
