// How a web framework declares its routes: the shape of `grammars/LANGUAGE/routes/NAME.json`.

/** Where to look for an argument, in order: a position, `last`, or the name of a keyword argument or property. */
export type Selectors = (string | number)[];

interface CallRule {
  /** A regular expression for the callee's last name: `get` in `app.get(…)`. */
  call: string;
  /** The rule applies only to calls with exactly this many arguments. */
  arguments?: number;
}

export interface RouteRule extends CallRule {
  /** The HTTP method, if neither `methods` nor a regex group named `method` in `call` gives one. Defaults to any. */
  method?: string;
  methods?: Selectors;
  /** The argument with the path. Without it, the route has its router's path. */
  path?: Selectors;
  /** The argument with the handler. Without it, the call is a decorator of the handler. */
  handler?: Selectors;
  /** The handler argument is a chain such as `get(list).post(create)`. */
  methodCalls?: boolean;
}

/** A call that returns a router with a prefix. In a `nested` model, it prefixes the routes declared inside it. */
export interface GroupRule extends CallRule {
  prefix?: Selectors;
}

export interface MountRule extends CallRule {
  prefix?: Selectors;
  /** The argument with the router, a function that takes it as its first parameter, or the name of its module. */
  router: Selectors;
  /** The prefix replaces the router's own prefix. */
  replaces?: boolean;
}

/** One call that declares a set of routes on a controller. */
export interface ResourceRule extends CallRule {
  /** By action name, the HTTP method and the path suffix. `$` stands for the resource's name in the singular. */
  actions: Record<string, string>;
  /** The path suffix for routes nested in the resource, by the name of the call that encloses them. */
  nested?: Record<string, string>;
  /** Without it, the controller is named after the resource. */
  controller?: Selectors;
}

/** Regular expressions for the names of decorators, annotations or attributes. */
export interface DecoratorRules {
  /** A handler's decorator. A regex group named `method` gives the HTTP method. */
  route: string;
  /** The class decorator that gives its handlers a prefix. */
  prefix?: string;
  /** A path that starts with a slash ignores that prefix. */
  absolutePaths?: boolean;
}

/** File-based routing, as in Next.js. */
export interface PageRule {
  /** A regular expression for the file's path. Its group named `path` gives the route. */
  file: string;
  /** A regular expression for the exports that are handlers. A group named `method` gives the method. */
  exports: string;
  method?: string;
  /** The rule applies only if the project has a file whose path matches this. */
  needs?: string;
}

export interface RouteModel {
  /**
   * A regular expression that shows that a file uses the framework, such as its import. In other files, a call counts
   * as a route only if its handler is a function.
   */
  evidence: string;
  /** Routes are declared by bare calls, as in Rails: groups enclose their routes, and `evidence` is required. */
  nested?: boolean;
  routes?: RouteRule[];
  groups?: GroupRule[];
  mounts?: MountRule[];
  resources?: ResourceRule[];
  decorators?: DecoratorRules;
  /** The call whose argument is a prefix of every decorated route. */
  globalPrefix?: string;
  pages?: PageRule[];
  /** The prefix of a file's routes, by a regular expression for the file's path. */
  filePrefixes?: Record<string, string>;
}
