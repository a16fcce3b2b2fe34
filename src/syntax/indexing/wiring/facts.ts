// What one file says of routes and events. How routers and emitters connect across files is worked out on demand.
import type { PlaceId } from "../../flow-facts.js";

/** A registered handler: a unit of this file, names to resolve later, or a controller's action. */
export interface Handler {
  unit?: number;
  /** Positions among the file's sites, the likeliest first. */
  sites?: number[];
  action?: { controller: string; name: string };
}

interface Registration {
  line: number;
  column: number;
  /** The unit around it, or `NO_UNIT`. */
  unit: number;
  /** What it is called on. */
  receiver?: PlaceId;
}

export interface RouteFact extends Registration {
  method: string;
  path: string;
  handler: Handler;
  /** The file names its framework, so this is a route even if its handler is not found. */
  isCertain?: boolean;
  isDecorated?: boolean;
}

/** `router` is mounted on `parent` at a prefix. */
export interface MountFact {
  prefix: string;
  parent?: PlaceId;
  /** A place, or the name of a module. */
  router: PlaceId | string;
  /** The router is made here, with this prefix as its own. */
  isOwn?: boolean;
  replaces?: boolean;
}

export interface EventFact extends Registration {
  /** The string, or the last name of the constant. */
  event: string;
  /** Absent for an emit. */
  listener?: Handler;
}

export interface Wiring {
  routes: RouteFact[];
  mounts: MountFact[];
  /** Calls that hand a router to a function: its place, the callee and the argument's position. */
  passes: [router: PlaceId, callee: PlaceId, position: number][];
  /** By the place of each function, those of its parameters. */
  parameters: Record<PlaceId, PlaceId[]>;
  globalPrefix?: string;
  events: EventFact[];
}
