// Runs a language's query. Tree-sitter's own engine takes up to 0.8 s to compile one in each thread, and time that
// grows with the square of a tree's depth to run it. This one backtracks over a flat tree, and finds the same matches,
// except that a rule sees comments only if it asks to: they can stand anywhere, and must not shift an anchor.
import type { Language } from "web-tree-sitter";
import { remember } from "../../model/collections.js";
import { bitOf, type ChildMasks, type FlatTree, NONE, type NodeId } from "./flat-tree.js";
import { ERROR_TYPE } from "./node-reader.js";
import { type NodeShape, type Pattern, parseQuery, type Rule } from "./patterns.js";
import { type Condition, conditionsOf, settingsOf } from "./predicates.js";
import { Supertype } from "./supertypes.js";

/** The current match. The object is reused, so it is valid only during the callback. */
export interface Match {
  /** The position of its pattern in the query. */
  rule: number;
  /** Each capture, as a position in `captureNames`, and its node. */
  captures: readonly number[];
  nodes: readonly NodeId[];
  length: number;
}

/** Matches the rest of a rule from a sibling on, and says whether it matched at all. */
type Step = (tree: FlatTree, from: NodeId) => boolean;

/** What a pattern inherits from the choice or group that it leads. */
interface Context {
  field?: string;
  captures: string[];
  /** Where it may stand: at the start of a rule, at the very next sibling, after tokens only, or anywhere later. */
  reach: "start" | "next" | "anchored" | "later";
  isLast: boolean;
}

/** A way to start a rule, with the children that a node needs for the rule to be worth trying. */
interface Entry extends ChildMasks {
  step: Step;
}

const FREE: Context = { captures: [], reach: "later", isLast: false };
const COMMENT_TYPE = /comment|haddock/;
const NO_TYPES: ReadonlySet<number> = new Set();

export class Matcher {
  readonly captureNames: string[] = [];
  /** For each rule, what its `#set!` gives. */
  readonly settings: Map<string, string>[] = [];
  private readonly entriesByType = new Map<number, Entry[]>();
  private readonly entriesForAll: Entry[] = [];
  private readonly entriesToTry: Entry[][] = [];
  private readonly typeIds = new Map<string, number>();
  private readonly supertypes = new Map<string, Supertype>();
  private readonly match = { rule: 0, captures: [] as number[], nodes: [] as NodeId[], length: 0 };
  private readonly commentTypes: ReadonlySet<number>;
  /** The node types that the rule being compiled skips. */
  private unseen = NO_TYPES;
  private report: (match: Match) => void = () => {};

  constructor(
    private readonly language: Language,
    query: string,
  ) {
    this.commentTypes = new Set(language.types.flatMap((name, type) => (COMMENT_TYPE.test(name) ? [type] : [])));
    for (const rule of parseQuery(query)) this.addRule(rule);
  }

  run(tree: FlatTree, report: (match: Match) => void): void {
    this.report = report;
    for (let node = 0; node < tree.size; node++) {
      for (const entry of this.entriesFor(tree.type(node)))
        if (tree.mayHaveChildren(node, entry)) entry.step(tree, node);
    }
  }

  private entriesFor(type: number): Entry[] {
    // The id of the error type is far above all others, and would make the array sparse.
    const position = type === ERROR_TYPE ? this.language.nodeTypeCount : type;
    this.entriesToTry[position] ??= [...(this.entriesByType.get(type) ?? []), ...this.entriesForAll];
    return this.entriesToTry[position];
  }

  private addRule({ pattern, predicates }: Rule): void {
    const { match } = this;
    const settings = settingsOf(predicates);
    const rule = this.settings.push(settings) - 1;
    const unseen = settings.has("comments") || namesComment(pattern) ? NO_TYPES : this.commentTypes;
    const conditions = conditionsOf(predicates, new Set(capturesIn(pattern)));
    const finish: Step = (tree) => {
      match.rule = rule;
      if (conditions.length === 0 || this.meets(tree, conditions, unseen)) this.report(match);
      return true;
    };
    this.unseen = unseen;
    this.compile(pattern, { ...FREE, reach: "start" }, finish);
  }

  private meets(tree: FlatTree, conditions: readonly Condition[], unseen: ReadonlySet<number>): boolean {
    return conditions.every((holds) => holds((capture) => this.textsOf(tree, capture, unseen)));
  }

  private textsOf(tree: FlatTree, capture: string, unseen: ReadonlySet<number>): string[] {
    const { captures, nodes, length } = this.match;
    const texts: string[] = [];
    for (let at = 0; at < length; at++) {
      if (this.captureNames[captures[at] ?? 0] === capture) texts.push(tree.textWithout(nodes[at] ?? NONE, unseen));
    }
    return texts;
  }

  private compile(pattern: Pattern, outer: Context, rest: Step): Step {
    const { quantifier } = pattern;
    const context: Context = {
      field: pattern.field ?? outer.field,
      captures: [...pattern.captures, ...outer.captures],
      reach: pattern.isAnchored && outer.reach === "later" ? "anchored" : outer.reach,
      isLast: pattern.isLast || outer.isLast,
    };
    const repeats = quantifier === "*" || quantifier === "+";
    const once = this.compileOnce(pattern, context, repeats ? this.repetition(pattern, context, rest) : rest);
    return quantifier === "?" || quantifier === "*" ? (tree, from) => once(tree, from) || rest(tree, from) : once;
  }

  /** Greedily matches further repetitions that follow directly. */
  private repetition(pattern: Pattern, context: Context, rest: Step): Step {
    const more: Step = (tree, from) => again(tree, from) || rest(tree, from);
    const again = this.compileOnce(pattern, { ...context, reach: "next" }, more);
    return more;
  }

  private compileOnce(pattern: Pattern, context: Context, rest: Step): Step {
    if (pattern.shape === "node") return this.compileNode(pattern, context, rest);
    if (pattern.shape === "siblings") return this.compileSiblings(pattern.children, context, rest);
    const choices = pattern.children.map((choice) => this.compile(choice, context, rest));
    return (tree, from) => {
      let found = false;
      for (const choice of choices) found = choice(tree, from) || found;
      return found;
    };
  }

  private compileSiblings(patterns: readonly Pattern[], context: Context, rest: Step): Step {
    return patterns.reduceRight((after, pattern, position) => {
      const isLast = context.isLast && position === patterns.length - 1;
      return this.compile(pattern, { ...(position === 0 ? context : FREE), isLast }, after);
    }, rest);
  }

  private compileNode(pattern: NodeShape, context: Context, rest: Step): Step {
    const { match, unseen } = this;
    const { type, fits } = this.testOf(pattern, context);
    const captures = context.captures.map((name) => this.captureId(name));
    let current = NONE;
    const inside = this.compileSiblings(pattern.children, FREE, (tree) => rest(tree, tree.next(current)));
    const at: Step = (tree, node) => {
      if (!fits(tree, node)) return false;
      const { length } = match;
      const outer = current;
      for (const capture of captures) {
        match.captures[match.length] = capture;
        match.nodes[match.length++] = node;
      }
      current = node;
      const found = inside(tree, tree.firstChild(node));
      current = outer;
      match.length = length;
      return found;
    };
    if (context.reach === "start") {
      const entries = type === undefined ? this.entriesForAll : remember(this.entriesByType, type, () => []);
      entries.push({ step: at, ...this.masksOf(pattern.children) });
      return at;
    }
    const [isNext, isAnchored] = [context.reach === "next", context.reach === "anchored"];
    return (tree, from) => {
      let found = false;
      for (let node = from; node !== NONE; node = tree.next(node)) {
        if (type === undefined || tree.type(node) === type) found = at(tree, node) || found;
        if ((isNext || (isAnchored && tree.isNamed(node))) && !unseen.has(tree.type(node))) break;
      }
      return found;
    };
  }

  /** The type that a node must have, and a test for the pattern's other requirements. */
  private testOf(pattern: NodeShape, { field: fieldName, isLast }: Context) {
    const type = this.concreteTypeOf(pattern);
    const supertype = this.supertype(type === undefined ? (pattern.type ?? pattern.supertype) : pattern.supertype);
    const field = fieldName === undefined ? 0 : this.fieldId(fieldName);
    const lacks = pattern.lacks.map((name) => this.fieldId(name));
    const { isNamed } = pattern;
    const { unseen } = this;
    const isAny: Step = (tree, node) =>
      tree.type(node) !== ERROR_TYPE && (!isNamed || tree.isNamed(node)) && !unseen.has(tree.type(node));
    const fits: Step = (tree, node) =>
      (field === 0 || tree.field(node) === field) &&
      (type !== undefined || isAny(tree, node)) &&
      !(isLast && isFollowed(tree, node, unseen)) &&
      !(lacks.length > 0 && fillsAny(tree, node, lacks)) &&
      (!supertype || supertype.has(tree, node));
    return { type, fits };
  }

  /** Neither a wildcard nor a supertype has one. */
  private concreteTypeOf({ type, isNamed }: NodeShape): number | undefined {
    const id = type === undefined ? undefined : this.typeId(type, isNamed);
    return id === undefined || id === ERROR_TYPE || this.language.nodeTypeIsVisible(id) ? id : undefined;
  }

  /** The child types and fields that every match of these siblings must have. */
  private masksOf(siblings: readonly Pattern[]): ChildMasks {
    const masks = { types: 0, fields: 0 };
    for (const pattern of siblings.filter(({ quantifier }) => quantifier !== "?" && quantifier !== "*")) {
      if (pattern.shape !== "node") continue;
      const type = this.concreteTypeOf(pattern);
      if (type !== undefined) masks.types |= bitOf(type);
      if (pattern.field !== undefined) masks.fields |= bitOf(this.fieldId(pattern.field));
    }
    return masks;
  }

  private captureId(name: string): number {
    const known = this.captureNames.indexOf(name);
    return known === -1 ? this.captureNames.push(name) - 1 : known;
  }

  private typeId(name: string, isNamed: boolean): number {
    return remember(this.typeIds, isNamed ? name : `"${name}"`, () => {
      const id = this.language.idForNodeType(name, isNamed);
      if (id === null) throw new Error(`the grammar has no ${isNamed ? "node type" : "token"} "${name}"`);
      return id;
    });
  }

  private fieldId(name: string): number {
    const id = this.language.fieldIdForName(name);
    if (id === null) throw new Error(`the grammar has no field "${name}"`);
    return id;
  }

  private supertype(name: string | undefined): Supertype | undefined {
    return name === undefined ? undefined : remember(this.supertypes, name, () => new Supertype(this.language, name));
  }
}

function capturesIn({ captures, children }: Pattern): string[] {
  return [...captures, ...children.flatMap(capturesIn)];
}

function namesComment(pattern: Pattern): boolean {
  return (pattern.shape === "node" && COMMENT_TYPE.test(pattern.type ?? "")) || pattern.children.some(namesComment);
}

function isFollowed(tree: FlatTree, node: NodeId, unseen: ReadonlySet<number>): boolean {
  let later = tree.next(node);
  while (later !== NONE && (!tree.isNamed(later) || unseen.has(tree.type(later)))) later = tree.next(later);
  return later !== NONE;
}

function fillsAny(tree: FlatTree, node: NodeId, fields: readonly number[]): boolean {
  let child = tree.firstChild(node);
  while (child !== NONE && !fields.includes(tree.field(child))) child = tree.next(child);
  return child !== NONE;
}
