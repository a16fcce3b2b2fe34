// Presents routes as entries: each is its handler, named after the route.

import type { DefinitionFilter } from "../../index/reader.js";
import type { Entry } from "../../model/entry.js";
import { nameOfRoute, type Route, requestOf, routesFor } from "../../resolve/wiring/route.js";
import { isInPaths } from "../../workspace/paths.js";
import type { Indexed } from "../indexed.js";
import type { Located } from "./in-workspace.js";

export interface RouteEntry extends Entry {
  registered: { path: string; line: number };
}

export function routesWithin(
  { paths = [], languages }: DefinitionFilter,
  index: Indexed,
  routes: readonly Route[],
): Route[] {
  const isInside = ({ path }: { path: string }) => isInPaths(path, paths);
  const isInLanguage = (path: string) => languages?.includes(index.view.store.file(path)?.language ?? "") ?? true;
  return routes.filter(({ spot, handlers }) => isInLanguage(spot.path) && [spot, ...handlers].some(isInside));
}

/** The routes that match a request such as `GET /users/42`. Routes in tests count only if no other matches. */
export async function routesNamed(index: Indexed, text: string, filter: DefinitionFilter): Promise<Route[]> {
  const request = requestOf(text);
  if (!request) return [];
  const routes = routesWithin(filter, index, await index.routes());
  const own = routesFor(
    routes.filter(({ spot }) => index.view.roles.roleOf(spot.path) === "source"),
    request,
  );
  return own.length > 0 ? own : routesFor(routes, request);
}

/** Its handler, or else the unit that registers it. */
export async function locateRoute(index: Indexed, route: Route): Promise<Located | undefined> {
  const { path, position } = route.handlers[0] ?? { path: route.spot.path, position: route.spot.unit };
  const outline = await index.outlineOf(path);
  const unit = outline?.units[position];
  const what = route.handlers.length > 0 ? "is handled by" : "has no handler in the project, and is registered in";
  return (
    outline &&
    unit && {
      outline,
      unit,
      route,
      caveat: `${nameOfRoute(route)} (${route.spot.path}:${route.spot.line}) ${what} ${unit.handle}`,
    }
  );
}

export async function routeEntries(index: Indexed, routes: readonly Route[]): Promise<RouteEntry[]> {
  const entries: RouteEntry[] = [];
  for (const route of routes) {
    const { path, line } = route.spot;
    const located = route.handlers.length > 0 ? await locateRoute(index, route) : undefined;
    const entry: Entry = located?.outline.entry(located.unit) ?? {
      ...{ handle: `${path}:${line}`, name: "", kind: "", role: "event_handler", path, startLine: line, endLine: line },
      ...{ language: index.view.store.file(path)?.language ?? "", parentChain: [], flags: [] },
      ...{ read: { path, offset: line, limit: 1 }, provenance: { range: "tree-sitter", name: ["tree-sitter"] } },
    };
    entries.push({
      ...entry,
      name: nameOfRoute(route),
      kind: "route",
      role: "event_handler",
      registered: { path, line },
    });
  }
  return entries;
}
