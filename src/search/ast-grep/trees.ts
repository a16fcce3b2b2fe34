// Syntax trees from ast-grep's own parsers, whose node kinds can differ from those of Sightline's grammars.
import { clip } from "../../model/text.js";
import type { PlacedPattern } from "./dialects.js";
import { patternOptions, type Surroundings } from "./matches.js";
import { AstGrep, option, Refusal } from "./program.js";

const LONGEST_LEAF = 60;
/** Columns count bytes here. An anonymous node's kind can be any text, a newline too. */
const PRINTED_NODE = /^( *)(?:(\w+): )?(.+?) \((\d+),(\d+)\)-\((\d+),(\d+)\)$/gms;

export interface Tree {
  /** One line a node, indented by its depth. */
  lines: string[];
  hasErrors: boolean;
}

export interface PatternTree extends Tree {
  /** Why ast-grep does not take it at all. */
  refusal?: string;
}

/** A node says its line where that is not the line of the node before it. */
export async function sourceTree(
  around: Surroundings,
  language: string,
  source: string,
  { anonymous = false, firstLine = 1 } = {},
): Promise<Tree> {
  const text = source.replace(/^\ufeff/, "").replace(/\r\n/g, "\n");
  const { printed } = await debugQuery(around, language, anonymous ? "cst" : "ast", [option("pattern", text)]);
  const rows = text.split("\n").map((row) => Buffer.from(`${row}\n`));
  const nodes = [...printed.matchAll(PRINTED_NODE)].map(([, indent = "", field, kind = "", ...range]) => {
    const [row = 0, column = 0, endRow = 0, endColumn = 0] = range.map(Number);
    return { indent, field, kind, row, column, endColumn: endRow === row ? endColumn : undefined };
  });
  const lines = nodes.map(({ indent, field, kind, row, column, endColumn }, index) => {
    const isLeaf = (nodes[index + 1]?.indent.length ?? 0) <= indent.length;
    const code = isLeaf ? (rows[row]?.toString("utf8", column, endColumn) ?? "") : "";
    const quoted = code && JSON.stringify(clip(code, LONGEST_LEAF));
    const isToken = code === kind && (anonymous || !/^\w+$/.test(kind));
    const line = text.trimEnd().includes("\n") && row !== nodes[index - 1]?.row ? `@${row + firstLine}` : "";
    return indent + [field && `${field}:`, isToken ? "" : kind, quoted, line].filter(Boolean).join(" ");
  });
  return { lines, hasErrors: nodes.some(({ kind }) => /^(ERROR$|MISSING )/.test(kind)) };
}

/** A pattern as ast-grep matches it, with its metavariables. */
export async function patternTree(
  around: Surroundings,
  language: string,
  pattern: PlacedPattern,
): Promise<PatternTree> {
  const { printed, refusal } = await debugQuery(around, language, "pattern", patternOptions(pattern));
  const lines = printed.split("\n").filter(Boolean);
  return { lines, hasErrors: refusal !== undefined || lines.some((line) => /^ *ERROR\b/.test(line)), refusal };
}

async function debugQuery({ workspace, signal }: Surroundings, language: string, format: string, options: string[]) {
  const args = ["run", `--lang=${language}`, `--debug-query=${format}`, ...options];
  return AstGrep.use({ args, parser: language, cwd: workspace.root, signal }, async (astGrep) => {
    let refusal: string | undefined;
    try {
      await astGrep.overText("");
    } catch (error) {
      // The tree is printed before the text is tried as a pattern, which most source code is not.
      if (!(error instanceof Refusal)) throw error;
      refusal = error.reason;
    }
    const [said = ""] = astGrep.log.join("\n").split(/^(?:Error|Warning): /m);
    const printed = said.replace(/^Debug \w+:\n/, "");
    return { printed, refusal };
  });
}
