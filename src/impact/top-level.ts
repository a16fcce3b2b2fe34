// What runs a line outside every function. Not all of a file's top level runs when the file is imported.
import { remember } from "../model/collections.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Conventions } from "./conventions.js";
import { type Node, programOf, topOf, typeCheckOf } from "./reach/rules.js";

const LONG_QUOTE = /"""|'''/g;
const STARTS_STATEMENT = /^([^\s#)\]}]|\} *else\b)/;

interface Files {
  sourceOf(path: string): SourceFile | undefined;
  conventionsOf(path: string): Conventions;
}

interface Block {
  first: number;
  last: number;
  runner: Node;
}

export class TopLevel {
  private readonly blocks = new Map<string, Block[]>();

  constructor(private readonly files: Files) {}

  runnerOf(path: string, line: number): Node {
    const blocks = remember(this.blocks, path, () => {
      const { mainGuard, typeOnly } = this.files.conventionsOf(path);
      return [...this.blocksOf(mainGuard, programOf(path)), ...this.blocksOf(typeOnly, typeCheckOf(path))];
    });
    return blocks.find(({ first, last }) => first <= line && line <= last)?.runner ?? topOf(path);
  }

  /** A statement lasts until the next line that is neither indented nor inside a string. */
  private blocksOf(start: RegExp | undefined, runner: Node): Block[] {
    const source = start && this.files.sourceOf(runner.path);
    if (!source) return [];
    const { lines, text } = source;
    return [...text.matchAll(new RegExp(start, "gm"))].map(({ index }) => {
      const first = lines.lineAt(index);
      let [last, quotes] = [first, 0];
      for (; last < lines.count; last++) {
        quotes += lines.slice(last).match(LONG_QUOTE)?.length ?? 0;
        if (quotes % 2 === 0 && STARTS_STATEMENT.test(lines.slice(last + 1))) break;
      }
      return { first, last, runner };
    });
  }
}
