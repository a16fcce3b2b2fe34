import { type Node, Parser, Query, type Range, type Tree, Language as TreeSitterLanguage } from "web-tree-sitter";
import type { Language } from "../languages/language.js";
import { Library } from "../languages/library.js";
import { messageOf } from "../model/errors.js";
import { applyMask } from "./masks.js";
import { errorsIn } from "./parse-errors.js";
import { Tagger } from "./tags.js";

/** A language as one worker has loaded it. */
export class Grammar {
  readonly treeSitter: TreeSitterLanguage;
  readonly library: Library;
  #tagger?: Tagger;
  private readonly parser = new Parser();

  constructor(
    readonly language: Language,
    wasm: WebAssembly.Module,
    /** The grammars of the scripts inside its files. */
    readonly guests: readonly Grammar[] = [],
    private readonly offTheClock = <T>(load: () => T): T => load(),
  ) {
    this.treeSitter = TreeSitterLanguage.loadSync(wasm);
    this.parser.setLanguage(this.treeSitter);
    this.library = new Library(language.models);
  }

  /** Compiling the query costs more than parsing most files, and some jobs never need it. */
  get tagger(): Tagger {
    this.#tagger ??= this.offTheClock(() => this.compileQuery());
    return this.#tagger;
  }

  /**
   * Parses the text, or one range of it. The tree is freed afterwards, so `read` must give plain data.
   * A mask may have respelled a node's `text`; its offsets are always those of the source.
   */
  withTree<T>(text: string, read: (root: Node) => T, range?: Range): T {
    const tree = this.bestTree(text, range);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  private compileQuery(): Tagger {
    try {
      return new Tagger(new Query(this.treeSitter, this.language.query));
    } catch (error) {
      throw new Error(`the ${this.language.name} queries are wrong: ${messageOf(error)}`, { cause: error });
    }
  }

  /** Masks are tried together, since one cause of an error can hide another, and then one by one. */
  private bestTree(text: string, range?: Range): Tree {
    const { masks } = this.language;
    let best = { text, tree: this.parse(text, range) };
    const tried = new Set([text]);
    for (const attempt of [masks, ...masks.map((mask) => [mask])]) {
      if (!best.tree.rootNode.hasError) break;
      const masked = attempt.reduce(applyMask, best.text);
      if (tried.has(masked)) continue;
      tried.add(masked);
      const candidate = { text: masked, tree: this.parse(masked, range) };
      const isBetter = lossIn(candidate.tree) < lossIn(best.tree);
      (isBetter ? best : candidate).tree.delete();
      if (isBetter) best = candidate;
    }
    return best.tree;
  }

  private parse(text: string, range?: Range): Tree {
    const tree = this.parser.parse(text, null, range && { includedRanges: [range] });
    if (!tree) throw new Error("the parser gave no tree");
    return tree;
  }
}

function lossIn({ rootNode }: Tree): number {
  return errorsIn(rootNode).reduce((loss, { start, end }) => loss + 1 + end - start, Number(rootNode.hasError));
}
