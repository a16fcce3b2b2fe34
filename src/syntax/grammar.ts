import { type Node, Parser, type Range, type Tree, Language as TreeSitterLanguage } from "web-tree-sitter";
import type { Language } from "../languages/language.js";
import { Library } from "../languages/library.js";
import { messageOf } from "../model/errors.js";
import type { ParseError } from "./facts.js";
import { TermTally } from "./indexing/term-tally.js";
import { applyMask, applyPatches, type Patch } from "./masks.js";
import { errorsIn } from "./parse-errors.js";
import { FlatTree } from "./query/flat-tree.js";
import { areContained, damageOf, sizeOf } from "./recovery/damage.js";
import { Recovery } from "./recovery/recover.js";
import type { Runtime } from "./runtime.js";
import { Tagger } from "./tagger.js";
import type { Tag } from "./tags.js";

/** Masking must keep this share of the symbols. Some loss is allowed, since a broken parse also invents symbols. */
const SYMBOLS_KEPT = 0.75;

type TreeReader<T> = (root: Node, parsed: string, errors: ParseError[]) => T;

export interface ParseOptions {
  range?: Range;
  /** Whether code that does not parse is masked, to save the code around it. */
  recovers?: boolean;
}

interface Parse {
  text: string;
  tree: Tree;
  /** Includes the spans that were masked because they did not parse. */
  errors: ParseError[];
}

/** A language as one worker has loaded it. */
export class Grammar {
  readonly treeSitter: TreeSitterLanguage;
  readonly library: Library;
  readonly tally = new TermTally();
  private readonly parser = new Parser();
  private readonly namedTypes: boolean[];
  private tagger?: Tagger;

  constructor(
    private readonly runtime: Runtime,
    readonly language: Language,
    wasm: WebAssembly.Module,
    /** The grammars of the scripts inside its files. */
    readonly guests: readonly Grammar[] = [],
  ) {
    const treeSitter = TreeSitterLanguage.loadSync(wasm);
    this.treeSitter = treeSitter;
    this.parser.setLanguage(treeSitter);
    this.namedTypes = Array.from({ length: treeSitter.nodeTypeCount }, (_, type) => treeSitter.nodeTypeIsNamed(type));
    this.library = new Library(language.models);
  }

  flatten(root: Node, parsed: string): FlatTree {
    return new FlatTree(this.runtime, root, parsed, this.namedTypes);
  }

  /** The tags that the language's query gives to a tree. */
  tag(tree: FlatTree, text: string): Tag[] {
    this.tagger ??= this.compileQuery();
    return this.tagger.tag(tree, text);
  }

  /**
   * Parses the text, or one range of it. The tree is freed afterwards, so `read` must give plain data.
   * A mask may have respelled what was parsed; its offsets are always those of the source.
   */
  withTree<T>(text: string, read: TreeReader<T>, { range, recovers = true }: ParseOptions = {}): T {
    const respelled = this.bestTree(text, range);
    const { tree, text: parsed, errors } = recovers ? this.recovered(respelled, range) : respelled;
    try {
      return read(tree.rootNode, parsed, errors);
    } finally {
      tree.delete();
    }
  }

  private compileQuery(): Tagger {
    try {
      return new Tagger(this.treeSitter, this.language.query);
    } catch (error) {
      throw new Error(`the ${this.language.name} queries are wrong: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Masks are tried together, since one cause of an error can hide another, and then one by one. */
  private bestTree(text: string, range?: Range): Parse {
    const { masks } = this.language;
    let best = this.parse(text, range);
    const tried = new Set([text]);
    const misread = masks.filter((mask) => mask.misread);
    for (const attempt of [misread, masks, ...masks.map((mask) => [mask])]) {
      if (attempt !== misread && !best.tree.rootNode.hasError) break;
      const masked = attempt.reduce(applyMask, best.text);
      if (tried.has(masked)) continue;
      tried.add(masked);
      const candidate = this.parse(masked, range);
      const gain = lossIn(best) - lossIn(candidate);
      const isBetter = attempt === misread ? gain >= 0 : gain > 0;
      (isBetter ? best : candidate).tree.delete();
      if (isBetter) best = candidate;
    }
    return best;
  }

  /** If an error affects more than its own line, masks its causes, and keeps the new parse if it loses less code. */
  private recovered(damaged: Parse, range?: Range): Parse {
    const { text } = damaged;
    if (areContained(text, damaged.errors)) return damaged;
    const within = { start: range?.startIndex ?? 0, end: range?.endIndex ?? text.length };
    const recovery = new Recovery(text, within, (part) => {
      const { tree, errors } = this.bestTree(part);
      tree.delete();
      return errors;
    });
    let [best, leastLoss] = [damaged, damageOf(text, damaged.errors)];
    for (const strict of [false, true]) {
      const culprits = recovery.culprits(strict);
      if (culprits.length === 0) continue;
      const candidate = this.bestTree(applyPatches(text, culprits), range);
      const isSettled = areContained(candidate.text, candidate.errors);
      const loss = sizeOf(culprits) + damageOf(candidate.text, candidate.errors);
      const isBetter = loss < leastLoss && this.countSymbols(candidate) >= SYMBOLS_KEPT * this.countSymbols(best);
      candidate.errors = [...candidate.errors, ...culprits.map((patch) => errorOf(text, patch))].sort(
        (a, b) => a.start - b.start,
      );
      (isBetter ? best : candidate).tree.delete();
      if (isBetter) [best, leastLoss] = [candidate, loss];
      if (isSettled) break;
    }
    return best;
  }

  private countSymbols({ tree, text }: Parse): number {
    return this.tag(this.flatten(tree.rootNode, text), text).filter(({ kind }) => kind === "symbol").length;
  }

  private parse(text: string, range?: Range): Parse {
    const tree = this.parser.parse(text, null, range && { includedRanges: [range] });
    if (!tree) throw new Error("the parser gave no tree");
    return { text, tree, errors: errorsIn(tree.rootNode) };
  }
}

function lossIn({ tree, errors }: Parse): number {
  return errors.reduce((loss, { start, end }) => loss + 1 + end - start, Number(tree.rootNode.hasError));
}

function errorOf(text: string, { start, end, missing }: Patch): ParseError {
  if (missing) return { start, end: start, missing };
  return { start: end - text.slice(start, end).trimStart().length, end };
}
