// Builds control-flow graphs for all languages. It works backwards: from a construct's successor to its entry.
import { remember } from "../../model/collections.js";
import type { Span } from "../../model/lines.js";
import type { Branch, Jump, Labelled, Loop, Operand, Switch, Test, Try } from "../../syntax/control-facts.js";
import { constantOf } from "../values/constants.js";
import type { FlowFile, FunctionValue } from "../values/graph.js";
import { ControlFlow, type LoopScope, type Node } from "./control-flow.js";
import { type Item, itemsOf, partition } from "./items.js";

/** A `finally` block is copied for each exit, so nested ones would grow exponentially. */
const MAX_NESTED_COPIES = 2;

/** An enclosing construct that a jump targets or passes through. */
interface Frame {
  outer?: Frame;
  label?: string;
  onBreak?: Node;
  onContinue?: Node;
  /** Prepends the code that runs on leaving the construct, such as a `finally` block, to a node. */
  leave?: (next: Node) => Node;
}

interface Context {
  onThrow: Node;
  frame?: Frame;
  scope?: LoopScope;
  /** The number of enclosing `finally` blocks. */
  copies: number;
}

/** The successors of a condition. */
interface Targets {
  yes: Node;
  no: Node;
  condition: Span;
}

const graphs = new WeakMap<FunctionValue, ControlFlow>();

/** A function's control-flow graph, built on first use. */
export function graphOf(fn: FunctionValue): ControlFlow {
  return remember(graphs, fn, () => new Builder(fn.file).build(itemsOf(fn)));
}

class Builder {
  private readonly graph = new ControlFlow();
  private readonly labels = new Map<string, Node>();
  /** A queue replaces recursion, since code can nest deeper than the stack allows. */
  private readonly pending: (() => void)[] = [];

  constructor(private readonly file: FlowFile) {}

  build(items: readonly Item[]): ControlFlow {
    const { graph } = this;
    graph.entry.next.push(this.sequence(items, graph.exit, { onThrow: graph.raise, copies: 0 }));
    for (const task of this.pending) task();
    return graph.seal();
  }

  private join(...next: Node[]): Node {
    return this.graph.add({ kind: "join", event: undefined }, next);
  }

  private later(make: () => Node): Node {
    const entry = this.join();
    this.pending.push(() => entry.next.push(make()));
    return entry;
  }

  private sequence(items: readonly Item[] | undefined, last: Node, context: Context): Node {
    return (items ?? []).reduceRight((next, item) => {
      if (!item.step) return this.later(() => this.construct(item, next, context));
      const mayThrow = item.step.kind === "call" || item.step.kind === "use" || item.step.kind === "await";
      return this.graph.add(item.step, [next], context.scope, mayThrow ? context.onThrow : undefined);
    }, last);
  }

  private construct({ construct, children }: Item, next: Node, context: Context): Node {
    if (!construct) return next;
    switch (construct.kind) {
      case "test": {
        const targets = { yes: next, no: next, condition: construct.operands[0] ?? construct };
        return this.operator(construct, children, targets, context);
      }
      case "branch":
        return this.branch(construct, children, next, context);
      case "switch":
        return this.switch(construct, children, next, context);
      case "loop":
        return this.loop(construct, children, next, context);
      case "try":
        return this.try(construct, children, next, context);
      case "labelled":
        return this.labelled(construct, children, next, context);
      default: {
        const jump = this.graph.add({ kind: "jump", event: construct }, [this.targetOf(construct, context)]);
        return this.sequence(children, jump, context);
      }
    }
  }

  private branch({ condition, whenTrue, whenFalse }: Branch, items: Item[], next: Node, context: Context): Node {
    const [taken, skipped, rest = []] = partition(items, [whenTrue, whenFalse]);
    const [yes, no] = [this.sequence(taken, next, context), this.sequence(skipped, next, context)];
    return this.condition(condition, rest, { yes, no, condition }, context);
  }

  private condition(operand: Operand, items: Item[], targets: Targets, context: Context): Node {
    const test = this.file.testAt(operand);
    const [first, second] = test?.operands ?? [];
    const swapped = { ...targets, yes: targets.no, no: targets.yes };
    if (first && test?.operator === "not") return this.later(() => this.condition(first, items, swapped, context));
    const inner = test && items.find(({ construct }) => construct === test);
    const fork = inner
      ? this.later(() => this.operator(test, inner.children, targets, context))
      : this.fork(first ?? operand, second, test?.operator === "unequal" ? swapped : targets);
    const others = items.filter((item) => item !== inner);
    return this.sequence(others, fork, context);
  }

  private operator({ operator, operands }: Test, items: Item[], targets: Targets, context: Context): Node {
    const [left, right] = operands;
    if (!left || !right) return this.sequence(items, this.join(targets.yes, targets.no), context);
    const [before = [], after = []] = partition(items, [{ start: 0, end: right.start }]);
    const isTested = targets.yes !== targets.no;
    const rest = isTested ? this.condition(right, after, targets, context) : this.sequence(after, targets.yes, context);
    return this.condition(left, before, { ...targets, [operator === "and" ? "yes" : "no"]: rest }, context);
  }

  private fork(operand: Operand, equals: Operand | undefined, { yes, no, condition }: Targets): Node {
    const constant = equals || operand.place !== undefined ? undefined : constantOf(this.file, operand);
    if (constant !== undefined) return constant ? yes : no;
    const assume = (holds: boolean, next: Node) =>
      this.graph.add({ kind: "assume", event: { operand, equals, holds, condition } }, [next]);
    return this.join(assume(true, yes), assume(false, no));
  }

  private switch(fact: Switch, items: Item[], next: Node, outer: Context): Node {
    const { subject, cases } = fact;
    const context = fact.takesBreak ? { ...outer, frame: { outer: outer.frame, onBreak: next } } : outer;
    const groups = partition(items, cases);
    const arms = cases.map((arm, index) => ({ ...arm, parts: partition(groups[index] ?? [], arm.values), body: next }));
    arms.reduceRight((following, arm) => {
      arm.body = this.sequence(arm.parts.at(-1), fact.fallsThrough ? following : next, context);
      return arm.body;
    }, next);
    let otherwise = arms.find(({ isDefault }) => isDefault)?.body ?? (fact.isExhaustive ? this.join() : next);
    for (const { values, parts, body: yes, isDefault } of arms.toReversed()) {
      if (values.length === 0 && !isDefault) otherwise = this.join(yes, otherwise);
      otherwise = values.reduceRight((no, value, index) => {
        const [own = [], targets] = [parts[index], { yes, no, condition: subject ?? value }];
        return subject && constantOf(this.file, subject) !== true
          ? this.sequence(own, this.fork(subject, value, targets), outer)
          : this.condition(value, own, targets, outer);
      }, otherwise);
    }
    return this.sequence(groups.at(-1), otherwise, outer);
  }

  private loop(loop: Loop, items: Item[], next: Node, outer: Context): Node {
    const { condition } = loop;
    // Code after the body, such as Python's `else`, runs once the loop has finished.
    const tail = loop.testsLast ? undefined : { start: loop.body.end, end: loop.end };
    const [body, tested = [], update, after, header = []] = partition(items, [loop.body, condition, loop.update, tail]);
    const iteration = this.graph.add({ kind: "iteration", event: loop }, [], outer.scope);
    const frame = { outer: outer.frame, onBreak: next, onContinue: iteration };
    const context = { ...outer, frame, scope: { loop, iteration, outer: outer.scope } };
    const [yes, no] = [this.sequence(body, iteration, context), this.sequence(after, next, outer)];
    const ways = loop.isEndless && header.length === 0 ? [yes] : [yes, no];
    const test = condition ? this.condition(condition, tested, { yes, no, condition }, context) : this.join(...ways);
    iteration.next.push(this.sequence(update, test, context));
    const entry = this.graph.add({ kind: "loop", event: loop }, [loop.testsLast ? yes : test], outer.scope);
    return this.sequence(header, entry, outer);
  }

  private try(fact: Try, items: Item[], next: Node, outer: Context): Node {
    const parts = [fact.finalizer, fact.otherwise, fact.body, ...fact.handlers];
    const [finalizer, otherwise, body, ...rest] = partition(items, parts);
    const copies = new Map<Node, Node>();
    const finish = (then: Node) =>
      fact.finalizer && (then === next || outer.copies < MAX_NESTED_COPIES)
        ? remember(copies, then, () => this.sequence(finalizer, then, { ...outer, copies: outer.copies + 1 }))
        : then;
    const inside = { ...outer, onThrow: finish(outer.onThrow), frame: { outer: outer.frame, leave: finish } };
    const recover = (then: Node) => this.graph.add({ kind: "recover", event: undefined }, [then]);
    const handling = { ...inside, frame: { outer: inside.frame, leave: recover } };
    const handlers = fact.handlers.map((_, index) => this.sequence(rest[index], recover(finish(next)), handling));
    const onThrow = handlers.length > 0 ? this.join(...handlers) : inside.onThrow;
    const entry = this.sequence(body, this.sequence(otherwise, finish(next), inside), { ...inside, onThrow });
    return this.sequence(rest.at(-1), entry, outer);
  }

  private labelled({ label }: Labelled, items: Item[], next: Node, outer: Context): Node {
    const body = this.sequence(items, next, { ...outer, frame: { outer: outer.frame, label, onBreak: next } });
    remember(this.labels, label, () => this.join()).next.push(body);
    return body;
  }

  private targetOf({ kind, label }: Jump, context: Context): Node {
    if (kind === "throw") return context.onThrow;
    if (kind === "goto") return remember(this.labels, label ?? "", () => this.join());
    const passed: Frame[] = [];
    let target: Node | undefined;
    let iteration: Node | undefined;
    for (let frame = context.frame; frame && !target; frame = frame.outer) {
      iteration = frame.onContinue ?? iteration;
      if (kind !== "return" && frame.label === label) target = kind === "break" ? frame.onBreak : iteration;
      if (frame.leave) passed.push(frame);
    }
    // A `return` leaves the function, and so does a `break` outside any loop, as in a Ruby block.
    return passed.reduceRight((next, { leave }) => leave?.(next) ?? next, target ?? this.graph.exit);
  }
}
