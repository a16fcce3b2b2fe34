// Finds syntax nodes by type, for what a file's facts do not record.
import type { Call } from "../engine/call.js";
import { groupBy } from "../model/collections.js";
import { holds, type Span } from "../model/lines.js";
import type { NameUse } from "../references/text-matches.js";
import type { SourceFile } from "../workspace/source-file.js";
import { refusal } from "./plan.js";

/** The node types that grammars use for string literals. */
const LITERAL = /(^|_)(string|str|heredoc|nowdoc)(_lit|_literal|_body|_expression)?$|^(text_block|block_scalar)$/;

/** The nodes whose type matches, in source order. */
export async function nodesOfType({ engine }: Call, file: SourceFile, type: RegExp): Promise<Span[]> {
  const language = engine.languages.of(file);
  if (!language) return [];
  const unparsed = (reason: string) => refusal(`${file.path} cannot be parsed (${reason})`, "Change it by hand.");
  const types = await engine.syntax.pool.run("nodeTypes", language, undefined);
  if (!types.ok) throw unparsed(types.reason);
  const patterns = types.value.named.filter((name) => type.test(name)).map((name) => `(${name}) @node`);
  if (patterns.length === 0) return [];
  const input = { query: patterns.join("\n"), texts: [file.text], limit: Number.POSITIVE_INFINITY };
  const answer = await engine.syntax.pool.run("runQuery", language, input);
  if (!answer.ok) throw unparsed(answer.reason);
  if ("problem" in answer.value) throw unparsed(answer.value.problem);
  return answer.value.found.flatMap(({ matches }) => matches.map(({ start, end }) => ({ start, end })));
}

export const stringLiterals = (call: Call, file: SourceFile): Promise<Span[]> => nodesOfType(call, file, LITERAL);

/** The uses that are inside a node whose type matches. */
export async function usesInNodes(call: Call, uses: readonly NameUse[], type: RegExp): Promise<NameUse[]> {
  const found: NameUse[] = [];
  for (const [file, inFile] of groupBy(uses, (use) => use.file)) {
    const spans = await nodesOfType(call, file, type);
    found.push(...inFile.filter((use) => spans.some((span) => holds(span, file.lines.offsetAt(use)))));
  }
  return found;
}
