// How a web framework declares its routes: the shape of `grammars/LANGUAGE/routes/NAME.json`.

/** Where an argument may be, tried in turn: a position, `last`, or the name of a keyword or a property. */
export type Selectors = (string | number)[];

interface CallRule {
  /** A regular expression for the last name of the callee. */
  call: string;
  /** The rule holds only for a call with exactly so many arguments. */
  arguments?: number;
}

export interface RouteRule extends CallRule {
  /** Where neither `methods` nor a group of `call` named `method` gives one. By default, any. */
  method?: string;
  methods?: Selectors;
  /** Without it, the route is at its router's own path. */
  path?: Selectors;
  /** Without it, the call decorates its handler. */
  handler?: Selectors;
  /** The handler argument is a chain such as `get(list).post(create)`. */
  methodCalls?: boolean;
}

/** A call that gives a router with a prefix, or with `nested` puts the prefix before the routes inside it. */
export interface GroupRule extends CallRule {
  prefix?: Selectors;
}

export interface MountRule extends CallRule {
  prefix?: Selectors;
  /** The router, a function that gets it as its first parameter, or a string that names its module. */
  router: Selectors;
  /** The prefix takes the place of the router's own. */
  replaces?: boolean;
}

/** One call that declares a set of routes on a controller. */
export interface ResourceRule extends CallRule {
  /** By action, its method and what follows the resource's path. In both, `$` stands for the resource's singular. */
  actions: Record<string, string>;
  /** What follows the resource's path for the routes nested in it, by the call that they are in. */
  nested?: Record<string, string>;
  /** Without it, the controller is named after the resource. */
  controller?: Selectors;
}

/** Regular expressions for the names of decorators, annotations or attributes. */
export interface DecoratorRules {
  /** A group named `method` gives the method. */
  route: string;
  /** On the type around the handlers. */
  prefix?: string;
  /** A path that starts with a slash leaves that prefix out. */
  absolutePaths?: boolean;
}

/** Routes by the place of a file. */
export interface PageRule {
  /** A regular expression for its path, with a group named `path`. */
  file: string;
  /** A regular expression for the exports that are handlers. A group named `method` gives the method. */
  exports: string;
  method?: string;
  /** The project must have a file whose path matches this. */
  needs?: string;
}

export interface RouteModel {
  /** A regular expression for text that shows the framework in a file. Elsewhere a route needs a function as its handler. */
  evidence: string;
  /** Its calls have no router as their receiver, so they count only with the evidence, and groups enclose their routes. */
  nested?: boolean;
  routes?: RouteRule[];
  groups?: GroupRule[];
  mounts?: MountRule[];
  resources?: ResourceRule[];
  decorators?: DecoratorRules;
  /** The call whose argument comes before every decorated route. */
  globalPrefix?: string;
  pages?: PageRule[];
  /** By a regular expression for a file's path, the prefix of its routes. */
  filePrefixes?: Record<string, string>;
}
