// Finds the component, object or module that a function works for, and the cleanups that run when that owner ends.
import { append, remember } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { TeardownGuards } from "../paths/teardown-guards.js";
import { withCallees } from "../summaries/call-graph.js";
import { isContinuation } from "../summaries/promises.js";
import {
  type CallSite,
  creatorOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  isFunction,
} from "../values/graph.js";
import { sinksOf } from "../values/sinks.js";
import { cleanupsOf, entriesOf, isHook, isRender, methodNameOf } from "./components.js";
import { emitterPathOf, eventKeyOf } from "./listeners.js";

export interface Owner {
  /** `object`: a class's instance, or what a factory makes. `connection`: a function that serves one client. */
  kind: "component" | "object" | "connection" | "module";
  /** The code that belongs to it. */
  scope: Span;
  /** It is known to end before the program does. */
  ends: boolean;
  /** It is a class and no framework's service, so there may be many instances. */
  isPlainClass: boolean;
  /** Its module makes an instance as it loads, which probably lives as long as the program. */
  isSingleton: boolean;
  /** It serves a client without watching for its end, so what it starts may be meant to finish alone. */
  isRequest: boolean;
  /** Its only teardown is a `stop`, which a `start` undoes. */
  canRestart: boolean;
  /** Its cleanups, and the functions that they call or contain. */
  cleanups: ReadonlySet<FunctionValue>;
  guards: TeardownGuards;
}

export class Owners {
  readonly mountHooks: FunctionValue[];
  /** The functions that the mount hooks run, directly or as promise continuations. */
  readonly mounting: Set<FunctionValue>;
  private readonly components = new Set<Span>();
  private readonly connections = new Set<Span>();
  private readonly teardowns = new Map<Span, FunctionValue[]>();
  /** Inner ones first. */
  private readonly scopes: Span[];
  private readonly known = new Map<Span, Owner>();

  constructor(private readonly file: FlowFile) {
    this.mountHooks = file.functions.filter((fn) => isHook(fn, "mounts") && !isOfRoot(fn));
    const continuations = this.mountHooks.flatMap(({ fact }) => file.functionsIn(fact).filter(isContinuation));
    this.mounting = withCallees([...this.mountHooks, ...continuations]);
    for (const hook of [...this.mountHooks, ...file.functions.filter(isRenderMethod)]) {
      const scope = scopeOf(hook);
      // A hook that a module registers for itself belongs to no component.
      if (scope !== file.function(TOP_LEVEL).fact || hook.incoming.length === 0) this.components.add(scope);
      if (this.mountHooks.includes(hook)) for (const each of cleanupsOf(hook)) append(this.teardowns, scope, each);
    }
    for (const body of file.functions.filter(isRender)) this.components.add(body.fact);
    for (const unit of file.facts.units)
      if (unit.decorators?.some((each) => file.looksLike("componentDecorators", each))) this.components.add(unit);
    for (const call of file.flow.calls.filter(({ callee }) =>
      file.looksLike("cleanupHooks", file.place(callee).name),
    )) {
      const home = file.function(call.fn);
      for (const each of call.arguments.flatMap(({ place = -1 }) => file.valuesOf(place).filter(isFunction)))
        append(
          this.teardowns,
          file.unitOf(home.id)?.role === "method" && !isRender(home) ? scopeOf(home) : home.fact,
          each,
        );
    }
    for (const fn of file.functions.slice(1)) {
      // Nothing calls a component's own `close` or `stop` when it unmounts.
      const isNamedSo = () => file.looksLike("teardowns", methodNameOf(fn)) && !this.components.has(scopeOf(fn));
      if (isHook(fn, "unmounts") || isNamedSo()) append(this.teardowns, scopeOf(fn), fn);
      for (const entry of entriesOf(fn).filter((each) => each.file === file && isOwnEnd(each)))
        this.connections.add(file.function(entry.call.fn).fact);
      if (servesClient(fn)) this.connections.add(fn.fact);
    }
    const classes = file.facts.units.filter(({ role }) => role === "type");
    this.scopes = [...new Set([...this.components, ...this.teardowns.keys(), ...this.connections, ...classes])];
    this.scopes.sort((a, b) => b.start - a.start || a.end - b.end);
  }

  of(fn: FunctionValue): Owner {
    const { file } = this;
    const top = file.function(TOP_LEVEL).fact;
    const around = this.scopes.filter((span) => span !== top && fn.id !== TOP_LEVEL && isIn(span, fn.fact));
    const scope = around.find((each) => this.components.has(each)) ?? around[0];
    if (scope) return remember(this.known, scope, () => this.ownerAt(scope, around));
    // The methods of prototypes and object literals lie at the top level, among unrelated functions.
    const outermost = file.closuresIn(TOP_LEVEL).find((each) => encloses(each, fn));
    const usesSelf = outermost && file.usesIn(outermost.fact).some(({ place }) => file.rootKindOf(place) === "self");
    const owner = remember(this.known, top, () => this.ownerAt(top, [top]));
    const isOwned =
      owner.kind === "component"
        ? fn.id !== TOP_LEVEL || isRender(fn)
        : usesSelf || (outermost && methodNameOf(outermost));
    return isOwned ? owner : { ...owner, kind: "module", ends: false };
  }

  private ownerAt(scope: Span, around: readonly Span[]): Owner {
    const { file } = this;
    const roots = around.flatMap((each) => this.teardowns.get(each) ?? []);
    // Closing a connection runs its `close` listeners.
    const atEnd = file.functionsIn(scope).filter((fn) => entriesOf(fn).some(isEndEvent));
    const cleanups = withCallees([...roots, ...atEnd].flatMap((root) => root.file.functionsIn(root.fact)));
    const kind = this.components.has(scope)
      ? "component"
      : this.connections.has(scope) && !this.teardowns.has(scope)
        ? "connection"
        : "object";
    const isDisposable = file.flow.moves.some(
      (move) => move.kind === "inherit" && isIn(scope, move) && file.looksLike("disposables", file.spell(move.from)),
    );
    const ends = (kind !== "object" || roots.length > 0 || isDisposable) && !file.looksLike("rootFiles", file.path);
    const type = file.facts.units.find((unit) => unit === scope);
    const isPlainClass = type !== undefined && !type.decorators?.length;
    const isSingleton = file
      .within(TOP_LEVEL, "calls")
      .some((call) => call.constructs && file.spell(call.callee) === type?.name);
    const canRestart =
      roots.every((root) => methodNameOf(root) === "stop") &&
      file.functionsIn(scope).some((fn) => methodNameOf(fn) === "start");
    return {
      kind,
      scope,
      ends,
      isPlainClass,
      isSingleton,
      isRequest: kind === "connection" && cleanups.size === 0,
      canRestart,
      cleanups,
      guards: new TeardownGuards({ functions: cleanups }),
    };
  }
}

const isEndEvent = (site: CallSite) => site.file.looksLike("endEvents", eventKeyOf(site));

/** Whether a function runs for each request or connection. */
function servesClient(fn: FunctionValue): boolean {
  const { file, fact } = fn;
  const names = fact.parameters.map(({ place }) => file.place(place).name).join();
  return file.looksLike("requestHandlers", names) || entriesOf(fn).some((entry) => eventKeyOf(entry) === "connection");
}

/** Whether a plain function listens for the end of something that it was given. */
function isOwnEnd(site: Invocation): boolean {
  const { file, call } = site;
  const { kind, owner } = file.place(emitterPathOf(site).slot);
  const isPlain = call.fn !== TOP_LEVEL && file.unitOf(call.fn)?.role !== "method";
  const isGiven = owner === call.fn && (kind === "parameter" || kind === "self");
  // A signal may never fire, and what outlives a host's session is left to `stale-value`.
  const isOther = file.modelSays(call, "mustCancel") || file.modelSays(call, "ends");
  return isPlain && isGiven && isEndEvent(site) && !isOther;
}

/** The class of a method, or else the enclosing function. */
function scopeOf(hook: FunctionValue): Span {
  const { file } = hook;
  const unit = file.unitOf(hook.id);
  const parent = unit?.role === "method" && unit.parent !== undefined ? file.facts.units[unit.parent] : undefined;
  const entry = entriesOf(hook).find((each) => each.file === file);
  const outermost = entry && encloses(entry.target, hook) ? entry.target : hook;
  return parent?.role === "type" ? parent : (creatorOf(outermost) ?? hook).fact;
}

function isRenderMethod({ file, id }: FunctionValue): boolean {
  const unit = file.unitOf(id);
  const isInComponentFile = () => file.flow.imports.some(({ module }) => file.looksLike("pageModules", module));
  return unit?.role === "method" && unit.name === "render" && isInComponentFile();
}

/** An application's root component lives as long as the page. */
function isOfRoot({ file, fact }: FunctionValue): boolean {
  const takers = sinksOf(file, fact.value).flatMap((sink) => (sink.kind === "argument" ? sink.event : []));
  return takers.some(({ callee }) => file.looksLike("rootCalls", file.spell(callee)));
}
