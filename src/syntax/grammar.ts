import { type Node, Parser, Query, Language as TreeSitterLanguage } from "web-tree-sitter";
import type { Language } from "../languages/language.js";
import { Library } from "../languages/library.js";
import { Tagger } from "./tags.js";

/** A language as one worker has loaded it. */
export class Grammar {
  readonly treeSitter: TreeSitterLanguage;
  readonly library: Library;
  readonly tagger: Tagger;
  private readonly parser = new Parser();

  constructor(
    readonly language: Language,
    wasm: WebAssembly.Module,
  ) {
    this.treeSitter = TreeSitterLanguage.loadSync(wasm);
    this.parser.setLanguage(this.treeSitter);
    this.library = new Library(language.models);
    this.tagger = new Tagger(new Query(this.treeSitter, language.query));
  }

  /** The tree is freed afterwards, so `read` must give plain data. */
  withTree<T>(text: string, read: (root: Node) => T): T {
    const tree = this.parser.parse(text);
    if (!tree) throw new Error("the parser gave no tree");
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }
}
