import { Confirmer } from "../../confirm/confirmer.js";
import { hintsFromIndex } from "../../confirm/hints.js";
import type { Call } from "../../engine/call.js";
import { describeChain } from "../../findings/describe.js";
import { analyseBySyntax, handleOf, refined, retentionOf, withHints } from "../../findings/lifecycle.js";
import type { Analysis } from "../../lifecycle/analysis.js";
import {
  type Destination,
  farthestDestination,
  inlineDestinations,
  UnknownDestinations,
} from "../../lifecycle/retention/destinations.js";
import { type Frame, stackOf } from "../../lifecycle/retention/late-runs.js";
import { callerOf, type FunctionValue, type Step } from "../../lifecycle/values/graph.js";
import { SightlineError } from "../../model/errors.js";
import type { Retention } from "../../model/finding.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { withIndex } from "../../outline/indexed.js";
import { isInPaths } from "../../workspace/paths.js";
import { pageOf, renderListing } from "../common/paging.js";
import type { Answer } from "../tool.js";
import type { TraceRequest } from "./request.js";

const IMPORTER_DEPTH = 3;
const MAX_IMPORTERS = 200;

export interface RetentionTrace extends Result {
  retention: Retention[];
  total: number;
}

/** One place where a function ends up: in a detached call, or at some other ending. */
type Route = { fn: FunctionValue } & ({ frame: Frame } | { ending: Destination });

/** Where a callback ends up, and which callbacks reach a function that keeps or schedules what it is given. */
export async function traceRetention(request: TraceRequest): Promise<Answer<RetentionTrace>> {
  const { call, subjects, filter, semantic } = request;
  const located = subjects.find(({ unit }) => unit.fn !== undefined);
  if (located?.unit.fn === undefined) {
    const problem = `${subjects[0]?.unit.handle} is not a function that can be followed`;
    throw new SightlineError("bad-argument", problem, "Name a callback, or a function that takes one.");
  }
  const { path } = located.outline.file;
  const confirmer = new Confirmer(call, semantic);
  const importers = await importersAround(call, path);
  const bySyntax = await analyseBySyntax(call, { paths: [path, ...importers.paths], follow: "all" });
  const hints = await withIndex(call, {}, ({ edges }) => hintsFromIndex(bySyntax.program, edges));
  const analysis = await withHints(call, await refined(call, bySyntax, hints.ok ? hints.value : []), confirmer);
  const subject = analysis.program.files.get(path)?.function(located.unit.fn);
  const routes = subject
    ? routesOf(analysis, subject).filter(({ fn }) => fn === subject || isInPaths(fn.file.path, filter.paths))
    : [];
  const page = pageOf(routes, request);
  const retention = await Promise.all(page.map((route) => retentionAlong(analysis, route, confirmer)));

  const obstacles = [...confirmer.obstacles];
  const gaps = [
    ...request.gaps,
    ...importers.gaps,
    ...analysis.program.gaps,
    ...(semantic === "wait" ? obstacles : []),
  ];
  const total = routes.length;
  const tally = total === 0 ? "it is not passed on, and keeps no known callback" : count(total, "chain");
  const heading = `${located.unit.handle} ${path}:${located.unit.startLine}: ${tally}`;
  const lines = retention.map(({ from, to, reason, risk, hops }, index) => {
    const home = page[index]?.fn.file.path;
    const chain = hops.length > 0 ? `\n    ${describeChain(hops, home)}` : "";
    return `${risk ? "! " : ""}${from} ${home} -> ${to}: ${reason}${risk ? `; ${risk}` : ""}${chain}`;
  });
  return {
    result: { ...resultWith(gaps, [...request.remarks, ...obstacles]), retention, total },
    render: () => renderListing(call, request, { items: lines, total, heading }, (items) => [...items]),
  };
}

/** Callbacks come from the files that import this one, directly or through others. */
async function importersAround(call: Call, path: string): Promise<{ paths: string[]; gaps: string[] }> {
  const found = await withIndex(call, {}, async (index) => {
    const paths = (await index.importGraph()).ringsAround(path).slice(0, IMPORTER_DEPTH).flat();
    const cut =
      paths.length > MAX_IMPORTERS ? [`only the nearest ${MAX_IMPORTERS} files that import ${path} were read`] : [];
    return { paths: paths.slice(0, MAX_IMPORTERS), gaps: [...index.view.gaps, ...cut] };
  });
  return found.ok ? found.value : { paths: [], gaps: [found.reason] };
}

function routesOf(analysis: Analysis, subject: FunctionValue): Route[] {
  const open = new UnknownDestinations(analysis.program);
  const entersSubject = (steps: readonly Step[]) =>
    steps.some((step) => step.kind === "argument" && step.invocation.target === subject);
  const passesSubject = (frame: Frame) =>
    stackOf(frame).some(
      ({ fn, steps, invocation }) =>
        fn === subject || entersSubject(steps) || (invocation === frame.start && callerOf(invocation) === subject),
    );
  const own = allRoutes(analysis, open, subject);
  const isCallback = subject.file.unitOf(subject.id)?.category === "callback";
  const reaching = analysis.program.subjects
    .flatMap(({ functions }) => functions.slice(1))
    .filter((fn) => fn !== subject)
    .flatMap((fn) => allRoutes(analysis, open, fn))
    .filter((route) => ("frame" in route ? passesSubject(route.frame) : entersSubject(route.ending.steps)));
  return [...own.filter((route) => isCallback || "frame" in route || route.ending.links.length > 0), ...reaching];
}

function allRoutes(analysis: Analysis, open: UnknownDestinations, fn: FunctionValue): Route[] {
  const detached = analysis.retentionOf(fn).map((frame) => ({ fn, frame }));
  const endings = [...open.of(fn), ...(detached.length === 0 ? inlineDestinations(fn) : [])];
  if (detached.length === 0 && endings.length === 0 && fn.incoming.length === 0) endings.push(farthestDestination(fn));
  return [...detached, ...endings.map((ending) => ({ fn, ending }))];
}

async function retentionAlong(analysis: Analysis, route: Route, confirmer: Confirmer): Promise<Retention> {
  if ("frame" in route) return retentionOf(analysis, route.frame, confirmer);
  const { isKnown, reason, links } = route.ending;
  const hops = await confirmer.hops(links);
  const last = hops.at(-1);
  return {
    from: handleOf(route.fn),
    to: isKnown && last ? `a call at ${last.path}:${last.line}` : "unknown",
    reason,
    hops,
  };
}
