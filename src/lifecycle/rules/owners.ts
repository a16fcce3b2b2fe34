// What a function belongs to that comes and goes, and what runs when that goes.
import { append, remember } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import { type CallFact, spell, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { withCallees } from "../summaries/call-graph.js";
import { creatorOf, type FlowFile } from "../values/flow-file.js";
import { type FunctionValue, isFunction } from "../values/graph.js";
import { cleanupsOf, isHook, isRender } from "./components.js";
import { kindOfSlot } from "./escape.js";

/** A component, or an object that can be disposed of. */
export interface Owner {
  isComponent: boolean;
  /** Its cleanups, and the functions that they call or hold. */
  endings: ReadonlySet<FunctionValue>;
}

export class Owners {
  readonly mountHooks: FunctionValue[];
  private readonly hooks = new Map<Span, FunctionValue[]>();
  private readonly owners = new Map<Span, Owner>();

  constructor(private readonly file: FlowFile) {
    this.mountHooks = file.functions.filter((fn) => isHook(fn, "mounts") && !isOfRoot(fn));
    for (const hook of [...this.mountHooks, ...file.functions.filter((fn) => isHook(fn, "unmounts"))]) {
      append(this.hooks, this.homeOf(hook), hook);
    }
    for (const { fact } of file.functions.filter(isRender)) remember(this.hooks, fact, () => []);
  }

  /** The innermost one around a function. */
  of(fn: FunctionValue): Owner | undefined {
    const [home] = [...this.hooks.keys()].filter((span) => covers(span, fn.fact)).sort((a, b) => b.start - a.start);
    const owner = home && remember(this.owners, home, () => this.ownerAt(home));
    // Methods that are put on a prototype lie among all the other functions of their file.
    const usesSelf = () => this.file.usesIn(fn.fact).some(({ place }) => kindOfSlot(this.file, place) === "self");
    const isShared = home === this.file.function(TOP_LEVEL).fact && !owner?.isComponent;
    return isShared && (fn.id === TOP_LEVEL || !usesSelf()) ? undefined : owner;
  }

  /** The class of a method, else the function in which the hook is written. */
  private homeOf(hook: FunctionValue): Span {
    const { units } = this.file.facts;
    const unit = this.file.unitOf(hook.id);
    const parent = unit?.role === "method" && unit.parent !== undefined ? units[unit.parent] : undefined;
    return parent?.role === "type" ? parent : (creatorOf(hook) ?? hook).fact;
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
    const inside = file.functions.filter((fn) =>
      roots.some((root) => root.file === file && covers(root.fact, fn.fact)),
    );
    return {
      isComponent:
        mounts.some((hook) => body?.id !== TOP_LEVEL || hook.incoming.length === 0) ||
        (body !== undefined && isRender(body)),
      endings: withCallees([...roots, ...inside]),
    };
  }
}

function isOfRoot({ file, fact }: FunctionValue): boolean {
  const takesIt = (call: CallFact) => covers(call, fact) && file.follows("rootCalls", spell(file.flow, call.callee));
  return file.within(fact.parent, "calls").some(takesIt);
}

/** A hook of the project's own may run what it is given at the end. */
function givenToHooks(body: FunctionValue | undefined): FunctionValue[] {
  if (!body) return [];
  const { file } = body;
  return file
    .within(body.id, "calls")
    .filter((call) => call.usage === "discarded" && !file.modelsOf(call).some(({ mounts }) => mounts))
    .flatMap((call) => call.arguments.flatMap(({ place }) => (place === undefined ? [] : file.valuesOf(place))))
    .filter(isFunction);
}
