// Every occurrence of a name that may be defined in another file.
import type { ScopeRules } from "../../languages/language.js";
import type { Primitive } from "../../languages/primitive-types.js";
import { groupBy, itemAt } from "../../model/collections.js";
import type { Lines } from "../../model/lines.js";
import type { Extraction } from "../extract.js";
import type { Unit } from "../facts.js";
import type { CallFact, PlaceId } from "../flow-facts.js";
import { primitiveOfLiteral } from "../literals.js";
import type { Link } from "./links.js";
import { unmatchedNamesOf } from "./unmatched-names.js";

/**
 * - `declaration`: another declaration of the same symbol, such as a prototype.
 * - `doc`: a link in a doc comment.
 * - `string`: a string that spells the name.
 * - `unexplained`: code that was not understood.
 */
export type Usage =
  "call" | "read" | "write" | "type" | "import" | "export" | "declaration" | "doc" | "string" | "unexplained";

/** The type of a literal, the place of any other value, or null where neither is known. */
export type GivenArgument = Primitive | PlaceId | null;

export interface SiteDetail {
  /** The name qualifies a member, as `a` does in `a.b`. */
  qualifies?: boolean;
  /** It cannot be a method, in a language where a field may share a method's name. */
  isData?: boolean;
  /** Set in languages with overloads, unless keyword or spread arguments hide which parameter gets what. */
  arguments?: GivenArgument[];
}

/** `unit` is the innermost enclosing unit that is not minor, or `NO_UNIT`. */
export type StoredSite = [
  place: PlaceId,
  usage: Usage,
  line: number,
  column: number,
  unit: number,
  detail?: SiteDetail,
];
export const NO_UNIT = -1;

export interface Spot {
  place: PlaceId;
  usage: Usage;
  at: number;
  qualifies?: boolean;
}

/** If two spots have the same offset, the earlier one in the list is kept. */
export function sitesOf(extraction: Extraction, spots: readonly Spot[], links: Link[], lines: Lines): StoredSite[] {
  const { facts, lowering } = extraction;
  const { text } = lowering.builder;
  const calls = groupBy(facts.flow.calls, ({ nameAt }) => nameAt);
  const callAt = ({ place, at }: Spot) => calls.get(at)?.findLast(({ callee }) => callee === place);
  const named = new Set(facts.units.flatMap(({ category, nameAt }) => (category === "symbol" ? [nameAt] : [])));
  const kept = spots.filter(
    (spot) => (spot.usage === "declaration" || !named.has(spot.at)) && isWorthKeeping(spot, links),
  );
  const unmatched = unmatchedNamesOf(
    extraction,
    spots.map(({ at }) => at),
  ).map(
    ({ name, at, isQuoted }): Spot => ({
      place: links.push({ name }) - 1,
      usage: isQuoted ? "string" : "unexplained",
      at,
    }),
  );
  const all = [...kept, ...declarationsIn(extraction, links, named), ...unmatched].sort((a, b) => a.at - b.at);
  const unitAt = unitFinder(facts.units);
  return all
    .filter((spot, index) => spot.at !== all[index - 1]?.at)
    .map((spot): StoredSite => {
      const { line, column } = lines.positionAt(spot.at);
      const call = callAt(spot);
      const usage = call ? "call" : spot.usage;
      const detail = detailOf(spot, itemAt(links, spot.place), call, lowering.rules, text);
      return detail
        ? [spot.place, usage, line, column, unitAt(spot.at), detail]
        : [spot.place, usage, line, column, unitAt(spot.at)];
    });
}

/** A local variable is indexed only if it is called, or aliases a function, an import or a member of the same name. */
function isWorthKeeping({ place, usage }: Spot, links: readonly Link[]): boolean {
  const { kind, name, units, from } = itemAt(links, place);
  if (units || kind === "field" || kind === "import" || kind === "global" || kind === "module") return true;
  if (usage === "call") return from !== undefined;
  const passesOn = (source: Link) =>
    source.kind === "function" || source.imported !== undefined || (source.kind === "field" && source.name === name);
  return kind === "local" && (from?.some((source) => passesOn(itemAt(links, source))) ?? false);
}

/** Where a language has packages, one symbol may be declared several times and in several files. */
function declarationsIn({ lowering }: Extraction, links: readonly Link[], named: ReadonlySet<number>): Spot[] {
  if (!lowering.rules.packages) return [];
  return [...lowering.scopes.declared].flatMap(([at, place]): Spot[] => {
    const { units, imported } = itemAt(links, place);
    const isRepeated = lowering.rules.prototypes === true || named.has(at);
    return units && !imported && isRepeated ? [{ place, usage: "declaration", at }] : [];
  });
}

function detailOf(spot: Spot, link: Link, call: CallFact | undefined, rules: ScopeRules, text: string) {
  if (!spot.qualifies && !rules.separateMethods && !rules.overloads) return undefined;
  const detail: SiteDetail = {};
  const isValue = !call && (spot.usage === "read" || spot.usage === "write");
  if (spot.qualifies) detail.qualifies = true;
  if (rules.separateMethods && isValue && link.kind !== "import" && !text.endsWith("::", spot.at)) detail.isData = true;
  if (rules.overloads && call?.arguments.every(({ name, spread }) => name === undefined && !spread)) {
    detail.arguments = call.arguments.map(
      ({ start, end, place }) => primitiveOfLiteral(text, start, end) ?? place ?? null,
    );
  }
  return Object.keys(detail).length > 0 ? detail : undefined;
}

/** Finds the unit around an offset. It must be called with increasing offsets. */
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
