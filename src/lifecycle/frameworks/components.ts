// Finds components and disposable objects, their mount hooks, and the cleanups that run at their teardown.
import { type SymbolModel, selectArguments } from "../../languages/library-model.js";
import { append, remember } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import { type CallFact, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { isIn } from "../paths/regions.js";
import { TeardownGuards } from "../paths/teardown-guards.js";
import { withCallees } from "../summaries/call-graph.js";
import { isContinuation } from "../summaries/promises.js";
import { stringOf } from "../values/constants.js";
import { resolved } from "../values/definitions.js";
import {
  callerOf,
  creatorOf,
  encloses,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  isFunction,
  type LibraryCall,
} from "../values/graph.js";
import { sinksOf, usageOf } from "../values/sinks.js";

/** A component or a disposable object. */
export interface Owner {
  isComponent: boolean;
  /** The owner's cleanups, and the functions that they call or contain. */
  cleanups: ReadonlySet<FunctionValue>;
  guards: TeardownGuards;
}

/** The library calls that run a function, directly or through an enclosing wrapper that returns its result. */
export function entriesOf(fn: FunctionValue): Invocation[] {
  const isWrapper = (each: Invocation) =>
    callerOf(each) !== fn && encloses(callerOf(each), fn) && usageOf(each) === "returned";
  return fn.incoming.flatMap((each) => (each.symbol ? each : isWrapper(each) ? entriesOf(callerOf(each)) : []));
}

export const isEnteredBy = (fn: FunctionValue, key: keyof SymbolModel): boolean =>
  entriesOf(fn).some(({ symbol }) => symbol?.model[key] !== undefined);

/** Whether a function is a mount or unmount hook, judged by the library that runs it or by its method name. */
export function isHook(fn: FunctionValue, phase: "mounts" | "unmounts"): boolean {
  const unit = fn.file.unitOf(fn.id);
  const isNamedSo = unit !== undefined && fn.file.library.method(unit.name)?.model[phase];
  const isMember = () => unit?.role === "method" || unit?.kind === "object_property_callback" || isReturnedAsMethod(fn);
  return (isNamedSo && isMember()) || isEnteredBy(fn, phase);
}

/** Whether a factory returns the function as a method, as in `return { start, stop }`. */
const isReturnedAsMethod = ({ file, fact }: FunctionValue) =>
  sinksOf(file, fact.value).some(({ kind, isNested }) => kind === "return" && isNested);

const renders = new WeakMap<FunctionValue, boolean>();

/** Whether a function is a component's body, which runs for each instance or render and has no cleanup of its own. */
export function isRender(fn: FunctionValue): boolean {
  const { file, id } = fn;
  if (id === TOP_LEVEL) return file.language.lifecycle.topLevelMounts ?? false;
  const makesState = (call: CallFact) =>
    file.modelSays(call, "stateful") ||
    (file.modelSays(call, "findsElement") && file.looksLike("hooks", file.unitOf(id)?.name));
  return remember(renders, fn, () => file.within(id, "calls").some(makesState));
}

export const returnsSomething = ({ fact }: FunctionValue): boolean => fact.results.length > 0;

/** The functions that a hook returns. An async hook returns a promise, so it has none. */
export function cleanupsOf({ file, fact }: FunctionValue): FunctionValue[] {
  return fact.async ? [] : fact.results.flatMap((result) => file.valuesOf(result).filter(isFunction));
}

/** Whether a hook runs again when a dependency changes, or on every render. */
export function runsAgain(hook: FunctionValue): boolean {
  return entriesOf(hook).some(({ file, call, symbol }) => {
    const [list] = selectArguments(symbol?.model.dependencies, call.arguments);
    return list ? file.usesIn(resolved(file, list.argument)).length > 0 : symbol?.model.dependencies !== undefined;
  });
}

/** Whether a cancellation only looks like a hook's cleanup: it runs at once, or nothing ever calls it. */
export function isFalseCleanup(cancellation: LibraryCall): boolean {
  const fn = callerOf(cancellation);
  // A hook with an empty dependency list runs only on mount, so a cancellation in its body cleans up nothing.
  if (isHook(fn, "mounts")) return usageOf(cancellation) === "returned" || !runsAgain(fn);
  const creator = creatorOf(fn);
  if (!creator || !isHook(creator, "mounts") || fn.incoming.length > 0) return false;
  return sinksOf(fn.file, fn.fact.value).every(({ kind }) => kind === "return" && creator.fact.async);
}

export class Components {
  readonly mountHooks: FunctionValue[];
  /** The functions that the mount hooks run, directly or as promise continuations. */
  readonly mounting: Set<FunctionValue>;
  private readonly hooks = new Map<Span, FunctionValue[]>();
  private readonly owners = new Map<Span, Owner>();

  constructor(private readonly file: FlowFile) {
    this.mountHooks = file.functions.filter((fn) => isHook(fn, "mounts") && !isOfRoot(fn));
    for (const hook of [...this.mountHooks, ...file.functions.filter((fn) => isHook(fn, "unmounts"))])
      append(this.hooks, this.ownerSpanOf(hook), hook);
    for (const { fact } of file.functions.filter(isRender)) remember(this.hooks, fact, () => []);
    for (const view of file.functions.filter(isRenderMethod)) remember(this.hooks, this.ownerSpanOf(view), () => []);
    const continuations = this.mountHooks.flatMap(({ fact }) => file.functionsIn(fact).filter(isContinuation));
    this.mounting = withCallees([...this.mountHooks, ...continuations]);
  }

  /** The mount hook that is or encloses a function. */
  hookAround(fn: FunctionValue): FunctionValue | undefined {
    return this.mountHooks.findLast((hook) => encloses(hook, fn));
  }

  /** The innermost owner around a function. */
  ownerOf(fn: FunctionValue): Owner | undefined {
    const { file } = this;
    const [home] = [...this.hooks.keys()]
      .filter((span) => isIn(span, fn.fact))
      .sort((a, b) => b.start - a.start || a.end - b.end);
    const owner = home && remember(this.owners, home, () => this.ownerAt(home));
    // Prototype methods lie at the top level among unrelated functions, so only those that use `this` are owned.
    const usesSelf = () => file.usesIn(fn.fact).some(({ place }) => file.rootKindOf(place) === "self");
    const isShared = home === file.function(TOP_LEVEL).fact && !owner?.isComponent;
    return (isShared && (fn.id === TOP_LEVEL || !usesSelf())) || (fn.id === TOP_LEVEL && home !== fn.fact)
      ? undefined
      : owner;
  }

  /** The span of a hook's owner: the class of a method, or else the enclosing function. */
  private ownerSpanOf(hook: FunctionValue): Span {
    const unit = this.file.unitOf(hook.id);
    const parent =
      unit?.role === "method" && unit.parent !== undefined ? this.file.facts.units[unit.parent] : undefined;
    const [entry] = entriesOf(hook).filter(({ file }) => file === this.file);
    const outermost = entry && encloses(entry.target, hook) ? entry.target : hook;
    return parent?.role === "type" ? parent : (creatorOf(outermost) ?? hook).fact;
  }

  private ownerAt(home: Span): Owner {
    const { file } = this;
    const hooks = this.hooks.get(home) ?? [];
    const mounts = hooks.filter((hook) => this.mountHooks.includes(hook));
    const body = file.functions.find(({ fact }) => fact === home);
    const roots = [
      ...hooks.filter((hook) => !mounts.includes(hook)),
      ...mounts.flatMap(cleanupsOf),
      ...givenToHooks(body),
    ];
    // Closing a connection runs its `close` listeners, so they count as cleanups.
    const atEnd = (roots.length > 0 ? file.functionsIn(home) : []).filter(({ incoming }) =>
      incoming.some((each) => each.symbol && file.looksLike("endEvents", stringOf(each.file, each.call.arguments[0]))),
    );
    const cleanups = withCallees([...roots, ...atEnd].flatMap((root) => root.file.functionsIn(root.fact)));
    const isMounted = mounts.some((hook) => body?.id !== TOP_LEVEL || hook.incoming.length === 0);
    return {
      isComponent: isMounted || (body ? isRender(body) : file.functionsIn(home).some(isRenderMethod)),
      cleanups,
      guards: new TeardownGuards({ functions: cleanups }),
    };
  }
}

/** Whether a function is the `render` method of a class component. */
function isRenderMethod({ file, id }: FunctionValue): boolean {
  const unit = file.unitOf(id);
  const isInComponentFile = () => file.flow.imports.some(({ module }) => file.looksLike("pageModules", module));
  return unit?.role === "method" && unit.name === "render" && isInComponentFile();
}

function isOfRoot({ file, fact }: FunctionValue): boolean {
  const takers = sinksOf(file, fact.value).flatMap((sink) => (sink.kind === "argument" ? sink.event : []));
  return takers.some(({ callee }) => file.looksLike("rootCalls", file.spell(callee)));
}

/** The callbacks that a component's body passes to other calls. A custom hook may run them as cleanups. */
function givenToHooks(body: FunctionValue | undefined): FunctionValue[] {
  if (!body) return [];
  const { file } = body;
  return file
    .within(body.id, "calls")
    .filter((call) => call.usage === "discarded" && !file.modelSays(call, "mounts") && !file.modelSays(call, "repeats"))
    .flatMap((call) => call.arguments.flatMap(({ place = -1 }) => file.valuesOf(place).filter(isFunction)));
}
