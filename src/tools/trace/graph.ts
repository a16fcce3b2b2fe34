// The directions that the index answers: callers, callees, references and the hierarchy of types.

import { Confirmer } from "../../confirm/confirmer.js";
import { EdgeJudge } from "../../confirm/edges.js";
import { itemAt } from "../../model/collections.js";
import { resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { hitAt } from "../../outline/hits.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import { briefHandle } from "../../outline/lookup/brief-handle.js";
import type { Outline } from "../../outline/outline.js";
import { type Edge, edgeAt, isFirm, type Spot } from "../../resolve/edge.js";
import type { Target } from "../../resolve/target.js";
import { isInPaths } from "../../workspace/paths.js";
import { outOfTime } from "../common/budget.js";
import { pageOf } from "../common/paging.js";
import { type Answer, unavailable } from "../tool.js";
import { caveatsOf } from "./caveats.js";
import { renderTrace } from "./render.js";
import type { TraceRequest } from "./request.js";
import type { TracedEntry, TraceHit, TraceResult } from "./result.js";
import { type GraphDirection, GraphWalk, MAX_EXPANDED, type Step } from "./walk.js";

interface HitInFile {
  hit: TraceHit;
  outline: Outline;
}

export async function traceGraph(request: TraceRequest, direction: GraphDirection): Promise<Answer> {
  const found = await withIndex(request.call, {}, (index) => traced(index, request, direction));
  return found.ok ? found.value : unavailable(found.reason);
}

async function traced(index: Indexed, request: TraceRequest, direction: GraphDirection): Promise<Answer<TraceResult>> {
  const { call, subjects, filter, semantic } = request;
  const { outline, unit } = itemAt(subjects, 0);
  const roots = subjects.flatMap((subject) => index.targetOf(subject.outline.file.path, subject.unit.handle) ?? []);
  const confirmer = new Confirmer(call, semantic);
  const judge = new EdgeJudge(index.edges.resolver.files, confirmer);
  const accepts = ({ path, language }: Edge) =>
    isInPaths(path, filter.paths) && (filter.languages?.includes(language) ?? true);
  const walk = new GraphWalk(index, direction, judge, accepts);
  const steps = fromRoute(index, request, direction, await walk.from(roots, request.depth));
  const unseen = await caveatsOf(index, request, { direction, roots, walk, steps });
  const guesses = steps.filter(({ edge }) => !isFirm(edge));
  const page = (await Promise.all(pageOf(steps, request).map((step) => hitsOf(index, step)))).flat();
  const confidences: TraceResult["confidences"] = {};
  for (const { edge } of steps) confidences[edge.confidence] = (confidences[edge.confidence] ?? 0) + 1;
  const refuted = judge.refuted.filter(accepts).map(spotOf);
  const obstacles = [
    ...confirmer.obstacles,
    ...(judge.unasked > 0 ? [`the server was not asked about ${judge.unasked} of the hits`] : []),
  ];
  const gaps = [
    ...request.gaps,
    ...index.view.gaps,
    ...unseen.gaps,
    ...outOfTime(call),
    ...(walk.isCut ? [`only ${MAX_EXPANDED} entries were followed; lower the depth, or trace one of them`] : []),
    ...(semantic === "wait" ? obstacles : []),
  ];
  const remarks = [
    ...request.remarks,
    ...unseen.remarks,
    ...(refuted.length > 0
      ? [`${[...confirmer.servers].join(", ")} refuted ${count(refuted.length, "further hit")}`]
      : []),
    // If every hit is exact, an unavailable server is not worth mentioning.
    ...(confidences.likely || confidences["name-only"] ? obstacles : []),
  ];
  const result: TraceResult = {
    ...resultWith(gaps, remarks),
    subject: { handle: unit.handle, path: outline.file.path, line: unit.startLine },
    hits: page.map(({ hit }) => hit),
    total: steps.length,
    confidences,
    refuted,
    unexplained: guesses.flatMap(({ edge }) => (edge.usage === "unexplained" ? [spotOf(edge)] : [])),
  };
  const folded = { paths: guesses.map(({ edge }) => edge.path), areDirect: guesses.every(({ depth }) => depth === 1) };
  const render = () => renderTrace({ ...result, hits: page.map(withBriefHandle) }, request, direction, folded);
  return { result, render };
}

/** For a route with a named handler, adds the step from the route to it. An inline handler is the route itself. */
function fromRoute({ edges }: Indexed, { subjects }: TraceRequest, direction: GraphDirection, steps: Step[]): Step[] {
  const { spot, handlers: [handler] = [] } = subjects[0]?.route ?? {};
  const file = spot && edges.resolver.files.at(spot.path);
  if (direction !== "callees" || !spot || !file || !handler) return steps;
  if (edges.resolver.files.unitOf(handler)?.category !== "symbol") return steps;
  const edge = edgeAt(file, [-1, "call", spot.line, spot.column, spot.unit], handler, handler.basis);
  return [{ edge, depth: 1, via: handler }, ...steps.map((step) => ({ ...step, depth: step.depth + 1 }))];
}

const spotOf = ({ path, line, column }: Spot): Spot => ({ path, line, column });

function entryOf(index: Indexed, target: Target): TracedEntry | undefined {
  const unit = index.edges.resolver.files.unitOf(target);
  return unit && { handle: unit.handle, path: target.path, line: unit.startLine };
}

function withBriefHandle({ hit, outline }: HitInFile): TraceHit {
  return { ...hit, enclosing: hit.enclosing && briefHandle(outline, hit.enclosing) };
}

/** Empty if the file was deleted or shortened since it was indexed. */
async function hitsOf(index: Indexed, { edge, depth, via, repeated }: Step): Promise<HitInFile[]> {
  const { path, line, column, language, name, receiver, usage, confidence, basis, enclosing, target } = edge;
  const [outline, entry] = [await index.outlineOf(path), entryOf(index, target)];
  if (!outline || !entry || line > outline.file.lines.count) return [];
  const hit: TraceHit = {
    ...hitAt(outline, line, column),
    enclosing,
    column,
    language,
    name,
    receiver,
    usage: usage === "read" || usage === "string" || (usage === "unexplained" && isFirm(edge)) ? "value" : usage,
    confidence,
    resolvedBy: basis,
    target: entry,
    depth,
    via: depth > 1 ? entryOf(index, via) : undefined,
    repeated,
  };
  return [{ hit, outline }];
}
