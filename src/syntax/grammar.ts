import { type Node, Parser, type Range, type Tree, Language as TreeSitterLanguage } from "web-tree-sitter";
import type { Language } from "../languages/language.js";
import { Library } from "../languages/library.js";
import { messageOf } from "../model/errors.js";
import { TermTally } from "./indexing/term-tally.js";
import { applyMask } from "./masks.js";
import { errorsIn } from "./parse-errors.js";
import { FlatTree } from "./query/flat-tree.js";
import type { Runtime } from "./runtime.js";
import { Tagger } from "./tagger.js";
import type { Tag } from "./tags.js";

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
  withTree<T>(text: string, read: (root: Node, parsed: string) => T, range?: Range): T {
    const { tree, text: parsed } = this.bestTree(text, range);
    try {
      return read(tree.rootNode, parsed);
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
  private bestTree(text: string, range?: Range): { text: string; tree: Tree } {
    const { masks } = this.language;
    let best = { text, tree: this.parse(text, range) };
    const tried = new Set([text]);
    const misread = masks.filter((mask) => mask.misread);
    for (const attempt of [misread, masks, ...masks.map((mask) => [mask])]) {
      if (attempt !== misread && !best.tree.rootNode.hasError) break;
      const masked = attempt.reduce(applyMask, best.text);
      if (tried.has(masked)) continue;
      tried.add(masked);
      const candidate = { text: masked, tree: this.parse(masked, range) };
      const gain = lossIn(best.tree) - lossIn(candidate.tree);
      const isBetter = attempt === misread ? gain >= 0 : gain > 0;
      (isBetter ? best : candidate).tree.delete();
      if (isBetter) best = candidate;
    }
    return best;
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
