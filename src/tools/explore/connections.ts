// How the shown units connect: the call paths between them, and who else calls or tests them.

import { groupBy, uniqueBy } from "../../model/collections.js";
import { covers } from "../../model/lines.js";
import type { Indexed } from "../../outline/indexed.js";
import type { Relevance } from "../../rank/relevance.js";
import type { Shown } from "../../rank/selection.js";
import { type Edge, isFirm } from "../../resolve/edge.js";
import { keyOfTarget, type Target } from "../../resolve/target.js";
import { type PathStep, type Place, placeOf, stepsAlong } from "../common/places.js";

const MAX_PATHS = 5;
const LONGEST_PATH = 6;
/** The most hidden units to try as a link between two shown ones. */
const MAX_LINKS_TRIED = 30;
const UNITS_WITH_CALLERS = 3;
/** Callers are not looked up for a name in more files than this, which would take too long. */
const MAX_MENTIONS = 60;

export interface Users extends Place {
  /** Absent where its name is too common to look for them. */
  callers?: Place[];
  /** The test files that call it. */
  tests: string[];
}

/** The longest call chains among the shown units, using each hop once. One hidden unit may link two shown ones. */
export function pathsAmong(index: Indexed, shown: readonly Shown[], { callsOf }: Relevance): PathStep[][] {
  const code = shown.filter(({ unit }) => unit.role !== "type").map(({ target }) => target);
  const keys = new Set(code.map(keyOfTarget));
  const isShown = ({ target }: Edge) => keys.has(keyOfTarget(target));
  const hops = code.flatMap((from) =>
    callsOf(from)
      .filter(isShown)
      .map((edge) => ({ from, edges: [edge] })),
  );
  const reached = new Set(hops.flatMap(({ edges }) => edges.map(({ target }) => keyOfTarget(target))));
  const others = code.flatMap((from) =>
    callsOf(from)
      .filter((edge) => !isShown(edge))
      .map((edge) => ({ from, edge })),
  );
  for (const { from, edge } of others.slice(0, MAX_LINKS_TRIED)) {
    for (const onward of callsOf(edge.target).filter(isShown)) {
      const key = keyOfTarget(onward.target);
      if (!reached.has(key) && key !== keyOfTarget(from)) hops.push({ from, edges: [edge, onward] });
      reached.add(key);
    }
  }
  const unused = groupBy(hops, ({ from }) => keyOfTarget(from));
  const paths: PathStep[][] = [];
  const starts = [...code.filter((target) => !reached.has(keyOfTarget(target))), ...code];
  for (const start of starts) {
    while (unused.get(keyOfTarget(start))?.length) {
      const edges: Edge[] = [];
      for (let at: Target | undefined = start; at && edges.length < LONGEST_PATH; ) {
        const hop: Edge[] = unused.get(keyOfTarget(at))?.shift()?.edges ?? [];
        edges.push(...hop);
        at = hop.at(-1)?.target;
      }
      paths.push(
        stepsAlong(
          index,
          start,
          edges.map((edge) => ({ edge, to: edge.target })),
        ),
      );
    }
  }
  return paths.sort((a, b) => b.length - a.length).slice(0, MAX_PATHS);
}

/** The callers and tests of the best few functions, leaving out callers that are shown. */
export async function usersOf(index: Indexed, shown: readonly Shown[]): Promise<Users[]> {
  const { edges, view } = index;
  const functions = shown.filter(
    ({ unit, shown: how }) => unit.category === "symbol" && unit.fn !== undefined && how !== "signature",
  );
  const isShown = ({ source }: Edge) => {
    const unit = source && edges.resolver.files.unitOf(source);
    return shown.some(
      (each) => unit && each.target.path === source.path && each.unit.role !== "type" && covers(each.unit, unit),
    );
  };
  const users: Users[] = [];
  for (const { target, unit } of functions.slice(0, UNITS_WITH_CALLERS)) {
    const place = placeOf(index, target);
    if (view.store.countMentions(unit.name) > MAX_MENTIONS) {
      users.push({ ...place, tests: [] });
      continue;
    }
    const isTest = ({ path }: Edge) => view.roles.roleOf(path) === "test";
    const callers = (await edges.callersOf([target])).filter(
      (edge) => isFirm(edge) && (isTest(edge) || !isShown(edge)),
    );
    const byRole = groupBy(callers, isTest);
    const own = (byRole.get(false) ?? []).map(({ path, line, enclosing = "" }) => ({ path, handle: enclosing, line }));
    const tests = [...new Set(byRole.get(true)?.map(({ path }) => path))];
    if (callers.length > 0)
      users.push({ ...place, callers: uniqueBy(own, ({ path, handle }) => `${path}\0${handle}`), tests });
  }
  return users;
}
