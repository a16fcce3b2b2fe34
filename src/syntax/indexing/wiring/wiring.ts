import type { RouteModel } from "../../../languages/route-model.js";
import { itemAt } from "../../../model/collections.js";
import type { PlaceId } from "../../flow-facts.js";
import type { Link } from "../links.js";
import { CalledRoutes } from "./called-routes.js";
import { type FileCalls, matchOf } from "./calls.js";
import { decoratedRoutes } from "./decorated-routes.js";
import { eventsIn } from "./events.js";
import type { MountFact, RouteFact, Wiring } from "./facts.js";

/** Undefined for a file without routes or events. */
export function wiringOf(calls: FileCalls, models: readonly RouteModel[], links: readonly Link[]): Wiring | undefined {
  const evident = models.filter(({ evidence }) => matchOf(evidence, calls.text));
  // A file that is handed its router may never name the framework.
  const possible = models.filter((model) => !evident.includes(model) && !model.nested);
  const readers = [...evident, ...possible].map((model) => new CalledRoutes(calls, model, evident.includes(model)));
  const routes: RouteFact[] = evident.flatMap(({ decorators }) =>
    decorators ? decoratedRoutes(calls, decorators) : [],
  );
  const mounts: MountFact[] = [];
  const rules = [...evident, ...possible].flatMap(({ routes, resources, mounts, groups }) =>
    [routes, resources, mounts, groups].flatMap((some) => some ?? []),
  );
  const names = new Set(calls.all.map(({ name }) => name));
  const known = new Set([...names].filter((name) => rules.some((rule) => matchOf(rule.call, name))));
  for (const call of calls.all.filter(({ name }) => known.has(name))) {
    const declared = readers.map((reader) => reader.routesOf(call)).find((found) => found.length > 0);
    const mount = declared ? undefined : readers.map((reader) => reader.mountOf(call)).find(Boolean);
    for (const route of declared ?? []) routes.push(route);
    if (mount) mounts.push(mount);
  }
  const setter = calls.all.find(({ name }) => evident.some(({ globalPrefix }) => globalPrefix === name));
  const globalPrefix = setter && calls.string(calls.argument(setter, [0]));
  const events = eventsIn(calls);
  const hasRouters = routes.length + mounts.length > 0;
  if (!hasRouters && events.length === 0 && globalPrefix === undefined) return undefined;
  const functions = hasRouters ? calls.extraction.facts.flow.functions : [];
  const parameters = Object.fromEntries(
    functions.map(({ value, parameters }) => [value, parameters.map(({ place }) => place)]),
  );
  return { routes, mounts, passes: passesOf(calls, mounts, links), parameters, globalPrefix, events };
}

/** The calls that pass a mounted router to a function, whose routes then get the router's prefix. */
function passesOf({ all }: FileCalls, mounts: readonly MountFact[], links: readonly Link[]): Wiring["passes"] {
  const routers = new Set(mounts.flatMap(({ router, parent }) => [router, parent]));
  const isRouter = (place: PlaceId) =>
    routers.has(place) || itemAt(links, place).from?.some((from) => routers.has(from));
  return (mounts.length > 0 ? all : []).flatMap(({ fact }) =>
    fact.arguments.flatMap(({ place }, position): Wiring["passes"] =>
      place !== undefined && isRouter(place) ? [[place, fact.callee, position]] : [],
    ),
  );
}
