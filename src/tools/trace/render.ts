import { someOf } from "../../index/view.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { clip, count } from "../../model/text.js";
import { renderHits } from "../../outline/hits.js";
import { renderListing } from "../common/paging.js";
import type { TraceRequest } from "./request.js";
import type { TraceHit, TraceResult } from "./result.js";
import { type GraphDirection, isOutward } from "./walk.js";

const LONGEST_CONTEXT = 100;
const CONFIDENCES = ["confirmed", "exact", "likely"] as const;
/** More name-only hits than this are shown as a count, unless `offset` asks for them. */
const LISTED_GUESSES = 5;

const NOUNS: Record<GraphDirection, string> = {
  callers: "call site",
  callees: "call",
  references: "reference",
  supertypes: "supertype",
  subtypes: "subtype",
};

export interface Guesses {
  /** The file of each name-only hit. Those hits come last. */
  paths: string[];
  areDirect: boolean;
}

export function renderTrace(
  result: TraceResult,
  request: TraceRequest,
  direction: GraphDirection,
  guesses: Guesses,
): string {
  const { subject, hits, total, confidences, status } = result;
  const title = `${subject.path}:${subject.line} ${subject.handle}`;
  const within = isOutward(direction) ? " in the project" : "";
  const place = direction === "callees" ? " into the project" : within;
  if (total === 0) return `${title}: no ${NOUNS[direction]}s${place}${status === "complete" ? "" : " so far"}`;
  const firm = total - guesses.paths.length;
  const isFolded =
    firm > 0 && firm > (request.offset ?? 0) && !(guesses.areDirect && guesses.paths.length <= LISTED_GUESSES);
  const present = [...CONFIDENCES, ...(isFolded ? [] : ["name-only" as const])].filter((each) => confidences[each]);
  const shares = present.map((each) => (present.length > 1 ? `${confidences[each]} ${each}` : each));
  const listed = isFolded ? firm : total;
  const heading = `${title}: ${count(listed, NOUNS[direction])}${place} (${shares.join(", ")})`;
  const items = hits.filter(({ confidence }) => !isFolded || confidence !== "name-only");
  const folded = `${guesses.paths.length} more by name only, in ${someOf([...new Set(guesses.paths)])}: offset=${firm}`;
  const footer = isFolded && guesses.paths.length > 0 ? [folded] : [];
  const isFlat = direction === "references" && request.depth === 1;
  const linesOf = (page: readonly TraceHit[]) => (isFlat ? flatLines(page) : levelLines(page, direction));
  return renderListing(request.call, request, { items, total: listed, heading, footer }, linesOf);
}

/** The tags for a hit that is not a plain, exact call. */
function marksOf({ usage, confidence, resolvedBy }: TraceHit, isFlat = false): string {
  const marks = [
    usage === "value" && !isFlat && "as a value",
    confidence === "likely" && `likely, by ${resolvedBy}`,
    usage === "unexplained" ? usage : confidence === "name-only" && !isFlat && "name-only",
  ].filter(Boolean);
  return marks.length > 0 ? ` [${marks.join("; ")}]` : "";
}

function flatLines(hits: readonly TraceHit[]): string[] {
  const onePerLine = hits.filter((hit, at) => hit.line !== hits[at - 1]?.line || hit.path !== hits[at - 1]?.path);
  return [...groupBy(onePerLine, ({ confidence }) => confidence === "name-only")].flatMap(([isGuess, group]) => [
    ...(isGuess ? ["by name only:"] : []),
    ...renderHits(group, (hit) => clip(hit.context, LONGEST_CONTEXT) + marksOf(hit, true)),
  ]);
}

/** One line per caller or callee, with all of its line numbers. Deeper hits go under a heading for their `via`. */
function levelLines(hits: readonly TraceHit[], direction: GraphDirection): string[] {
  const viaOf = (hit: TraceHit | undefined) => hit?.via && `${hit.via.handle} (${hit.via.path}), depth ${hit.depth}`;
  const keyOf = (hit: TraceHit) =>
    JSON.stringify([
      viaOf(hit),
      hit.path,
      hit.confidence,
      isOutward(direction) ? hit.target : (hit.enclosing ?? hit.line),
    ]);
  const runs: TraceHit[][] = [];
  for (const hit of hits) {
    const run = runs.at(-1);
    if (run && keyOf(itemAt(run, 0)) === keyOf(hit)) run.push(hit);
    else runs.push([hit]);
  }
  return runs.flatMap((run, at) => {
    const first = itemAt(run, 0);
    const { path, enclosing, context, target, via } = first;
    const lines = [...new Set(run.map(({ line }) => line))].join(",");
    const marks = marksOf(run.find(({ usage }) => usage === "call") ?? first, direction.endsWith("types"));
    const heading = via && viaOf(first) !== viaOf(runs[at - 1]?.[0]) ? [`${direction} of ${viaOf(first)}:`] : [];
    const line = isOutward(direction)
      ? `→ ${target.path}:${target.line} ${target.handle}  from line ${lines}${marks}`
      : `← ${path}:${lines} ${enclosing ?? "(top level)"}  ${clip(context, LONGEST_CONTEXT)}${marks}`;
    return [...heading, via ? `  ${line}` : line];
  });
}
