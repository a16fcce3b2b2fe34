// Finds which code can still run after a teardown, by evaluating conditions with the values that they have by then.
import { remember } from "../../model/collections.js";
import { clip, wordsOf } from "../../model/text.js";
import type { Operand } from "../../syntax/control-facts.js";
import type { CallFact, PlaceId, Use } from "../../syntax/flow-facts.js";
import { WORD_GUESSES } from "../name-guesses.js";
import { Summary } from "../summaries/summary.js";
import { type Constant, constantOf } from "../values/constants.js";
import { accessPathOf, callsInto, definitionOf } from "../values/definitions.js";
import type { FlowFile, FunctionValue } from "../values/graph.js";
import { graphOf } from "./builder.js";
import type { Assumption, Event, Node } from "./control-flow.js";
import { conditionsAt } from "./dominators.js";
import { allSuccessors, isCaught, reachable, suspensionBefore } from "./search.js";

export const TRY_CATCH = "try/catch";
export const THE_LIBRARY = "the library";
const LONGEST_GUARD = 60;
/** Bounds the evaluation of one condition. Real conditions have only a few parts. */
const MAX_PARTS = 100;

/** An expression's value after teardown. `changed`: unknown but different from before, such as a bumped counter. */
type Outcome = { constant: Constant } | "changed" | undefined;

const truthOf = (outcome: Outcome) => (typeof outcome === "object" ? Boolean(outcome.constant) : outcome);
const outcomeOf = (truth: boolean | "changed" | undefined): Outcome =>
  typeof truth === "boolean" ? { constant: truth } : truth;

/** Describes one kind of teardown, such as a session's shutdown or a component's unmount. */
export interface TeardownFacts {
  /** The functions that run at teardown. */
  functions: Iterable<FunctionValue>;
  /** Whether a use throws after teardown. */
  throws?: (use: Use) => boolean;
  /** Whether a place is reached through the torn-down value. That stays non-null, so a null check of it is no guard. */
  isEnded?: (file: FlowFile, place: PlaceId) => boolean;
}

export class TeardownGuards {
  private readonly written = new Map<string, Outcome>();
  private readonly files = new Set<FlowFile>();
  private readonly predicates = new Summary(
    (fn) => this.returnedBy(fn),
    (outcome) => Number(outcome !== "changed"),
  );
  private readonly unguarded = new WeakMap<FunctionValue, Set<Node>>();
  private readonly beforeFirstThrow = new WeakMap<FunctionValue, Set<Node>>();

  constructor(private readonly facts: TeardownFacts) {
    // If several functions write a flag, the one nearest to the teardown handler wins.
    for (const { file, id } of facts.functions) {
      this.files.add(file);
      for (const use of file.within(id, "uses").filter(({ kind }) => kind === "write")) {
        const outcome = writtenBy(file, use);
        if (outcome) remember(this.written, keyOf(file, use.place), () => outcome);
      }
    }
  }

  /**
   * The guard that prevents an event after teardown: a condition's text, or `try/catch` for a probing use in a `try`.
   */
  guardOf(fn: FunctionValue, event: Event): string | undefined {
    const isProbe = (use: Use) => this.throws(use) && isCaught(fn, use);
    const reached = remember(this.unguarded, fn, () => this.walk(fn, isProbe));
    if (isAmong(fn, event, reached) !== false) return undefined;
    const blocking = [...reached].flatMap((node) =>
      node.kind === "assume" && this.rulesOut(fn, node.event) ? node.event : [],
    );
    const guard = conditionsAt(fn, event).find((each) => blocking.includes(each));
    const isProbed = [...reached].some((node) => node.kind === "use" && isProbe(node.event));
    const [shown] = guard ? [guard] : isProbed ? [] : blocking;
    return shown ? conditionText(fn.file, shown) : TRY_CATCH;
  }

  /** Whether an event is reachable after teardown without an earlier use throwing. */
  canBeFirst(fn: FunctionValue, event: Event): boolean {
    const reached = remember(this.beforeFirstThrow, fn, () => this.walk(fn, (use) => this.throws(use)));
    return isAmong(fn, event, reached) !== false;
  }

  /** Whether a branch is never taken after teardown. A check of unknown polarity rules out both of its branches. */
  rulesOut(fn: FunctionValue, assumption: Assumption): boolean {
    const truth = this.truthOfCondition(fn, assumption);
    return truth !== undefined && truth !== assumption.holds;
  }

  /** Whether a function has a condition that tests for teardown. */
  isCheckedIn(fn: FunctionValue): boolean {
    return graphOf(fn).nodes.some((node) => node.kind === "assume" && this.rulesOut(fn, node.event));
  }

  private throws(use: Use): boolean {
    return this.facts.throws?.(use) ?? false;
  }

  /** The nodes reachable after teardown, which may come before the function starts or during any `await`. */
  private walk(fn: FunctionValue, fails: (use: Use) => boolean): Set<Node> {
    const { entry, nodes } = graphOf(fn);
    return reachable([entry, ...nodes.filter(({ kind }) => kind === "await")], (node) => {
      if (node.kind === "assume" && this.rulesOut(fn, node.event)) return [];
      return node.kind === "use" && node.onThrow && fails(node.event) ? [node.onThrow] : allSuccessors(node);
    });
  }

  private truthOfCondition(fn: FunctionValue, assumption: Assumption): boolean | "changed" | undefined {
    const evaluation = { fn, at: assumption, parts: 0 };
    const { operand, equals } = assumption;
    return truthOf(equals ? this.compare(evaluation, operand, equals) : this.evaluate(evaluation, operand));
  }

  private evaluate(evaluation: Evaluation, operand: Operand): Outcome {
    const { file } = evaluation.fn;
    if (evaluation.parts++ > MAX_PARTS) return undefined;
    const { operator, operands: [left, right] = [] } = file.testAt(operand) ?? {};
    if (!left) return operand.place === undefined ? this.opaque(file, operand) : this.read(evaluation, operand.place);
    if (operator === "not" || !right) return negated(this.evaluate(evaluation, left));
    if (operator === "equal") return this.compare(evaluation, left, right);
    if (operator === "unequal") return negated(this.compare(evaluation, left, right));
    const truths = [left, right].map((each) => truthOf(this.evaluate(evaluation, each)));
    const decisive = operator === "or";
    if (truths.includes(decisive)) return { constant: decisive };
    if (truths.includes("changed")) return "changed";
    return truths.includes(undefined) ? undefined : { constant: !decisive };
  }

  private compare(evaluation: Evaluation, left: Operand, right: Operand): Outcome {
    const { file } = evaluation.fn;
    const first = this.evaluate(evaluation, left);
    const outcome = first ?? this.evaluate(evaluation, right);
    const constant = constantOf(file, first ? right : left);
    // A token that was saved earlier no longer equals the current one.
    if (constant === undefined) return outcome && { constant: false };
    const isTruthTest = typeof constant === "boolean" || constant === null;
    if (typeof outcome !== "object") return outcome;
    return { constant: isTruthTest ? Boolean(outcome.constant) === Boolean(constant) : outcome.constant === constant };
  }

  /** An unsupported operator, such as `<`, counts as a teardown check if it compares a token with another value. */
  private opaque(file: FlowFile, operand: Operand): Outcome {
    const uses = file.usesIn(operand);
    return uses.length > 1 && uses.some(({ place }) => this.flag(file, place) === "changed") ? "changed" : undefined;
  }

  private read(evaluation: Evaluation, place: PlaceId): Outcome {
    const { fn, at } = evaluation;
    const { file } = fn;
    const call = file.producerOf(place);
    if (call) return this.called(file, call);
    const slot = file.slotOf(place);
    const isOwn = file.place(slot).owner === fn.id && file.place(slot).kind === "local";
    if (isOwn && slot === place) {
      const definition = definitionOf(file, place);
      const [write] = [...file.movesInto(place).filter(({ kind }) => kind !== "type"), ...file.assignmentsTo(place)];
      const isFresh = write && suspensionBefore(fn, write) === suspensionBefore(fn, at);
      return definition && isFresh ? this.evaluate(evaluation, definition) : undefined;
    }
    // A member of a result that the function has just awaited only shares its name with a flag.
    return isOwn && callsInto(file, slot).some(({ usage }) => usage === "awaited") ? undefined : this.flag(file, place);
  }

  private called(file: FlowFile, call: CallFact): Outcome {
    const targets = file.invocationsAt(call).filter(({ symbol }) => !symbol);
    const [outcome] = targets.flatMap(({ target }) => this.predicates.of(target) ?? []);
    return targets.length > 0 ? outcome : this.flag(file, call.callee);
  }

  private flag(file: FlowFile, place: PlaceId): Outcome {
    if (this.facts.isEnded?.(file, place)) return undefined;
    const known = this.written.get(keyOf(file, place));
    if (known) return known;
    const { slot, fields } = accessPathOf(file, place);
    if (file.place(slot).kind === "global" && fields.length === 0 && file.callsOf(place).length === 0) return undefined;
    // A ref's `current` or `value` is judged by the name of the ref.
    const name = [file.place(slot).name, ...fields].findLast((each) => each !== "current" && each !== "value");
    const words = wordsOf(name ?? "").join(" ");
    if (WORD_GUESSES.tokens.test(words)) return this.isUnchangedByTeardown(file, place) ? undefined : "changed";
    const isOver = WORD_GUESSES.endFlags.test(words);
    return isOver || WORD_GUESSES.liveFlags.test(words) ? { constant: isOver } : undefined;
  }

  /**
   * Whether teardown leaves a counter unchanged: the file has teardown code, which does not write it. The next session
   * gets its own variables, so it cannot change this one.
   */
  private isUnchangedByTeardown(file: FlowFile, place: PlaceId): boolean {
    const key = keyOf(file, place);
    const isOwn = () =>
      file.place(place).base === undefined ||
      file.flow.uses.some((use) => use.kind === "write" && keyOf(file, use.place) === key);
    const isVariable = ["local", "parameter", "self"].includes(file.rootKindOf(place));
    return (
      this.facts.throws !== undefined &&
      this.files.has(file) &&
      isVariable &&
      file.callsOf(place).length === 0 &&
      isOwn()
    );
  }

  /** A predicate's return value after teardown, if that depends on the teardown at all. */
  private returnedBy(fn: FunctionValue): Outcome {
    const { file, id } = fn;
    if (file.controls("return", id).length === 0) return undefined;
    const isProbe = (use: Use) => this.throws(use) && isCaught(fn, use);
    const reached = [...this.walk(fn, isProbe)];
    const isProbed = reached.some((node) => node.kind === "use" && isProbe(node.event));
    const isChecked = isProbed || reached.some((node) => node.kind === "assume" && this.rulesOut(fn, node.event));
    const truths = reached.flatMap((node) => {
      if (node.kind !== "jump" || node.event.kind !== "return") return [];
      const { value } = node.event;
      const constant = value ? constantOf(file, value) : null;
      if (constant !== undefined) return [isChecked ? Boolean(constant) : undefined];
      return [value && truthOf(this.evaluate({ fn, at: node.event, parts: 0 }, value))];
    });
    const [truth, other] = new Set(truths.length === 0 && isChecked ? [false] : truths);
    if (other === undefined && !truths.includes(undefined)) return outcomeOf(truth);
    return isProbed ? "changed" : undefined;
  }
}

interface Evaluation {
  fn: FunctionValue;
  /** Where the expression is tested. */
  at: Event;
  parts: number;
}

const negated = (outcome: Outcome): Outcome =>
  typeof outcome === "object" ? { constant: !outcome.constant } : outcome;

/** `undefined` for an event that has no node. */
function isAmong(fn: FunctionValue, event: Event, nodes: ReadonlySet<Node>): boolean | undefined {
  const own = graphOf(fn).nodesOf(event);
  return own.length === 0 ? undefined : own.some((node) => nodes.has(node));
}

export function conditionText(file: FlowFile, { condition }: Assumption): string {
  return clip(file.code.spell(condition), LONGEST_GUARD);
}

/** Keys a variable by identity, and a field by name, since code may reach the field's object in many ways. */
function keyOf(file: FlowFile, place: PlaceId): string {
  const { kind, name, base } = file.place(place);
  // Every collection has a size and every ref a `current`, so these names need their base.
  if (base !== undefined && (name === "current" || file.looksLike("sizes", name)))
    return `${keyOf(file, base)}.${name}`;
  return kind === "field" ? name : `${file.path}\0${place}`;
}

/** The value that a write leaves: a constant, or `changed` for a counter or token. A copy of other data gives none. */
function writtenBy(file: FlowFile, { place, start }: Use): Outcome {
  const move = file.movesInto(place).find(({ at }) => at === start);
  // A call's result, such as a timestamp, is taken to be truthy.
  if (move && file.producerOf(move.from)) return { constant: true };
  if (move && !["global", "temporary"].includes(file.rootKindOf(move.from))) return undefined;
  const constant = constantOf(file, file.assignmentsTo(place).find((each) => each.start === start)?.value);
  return constant === undefined ? "changed" : { constant };
}
