import type { Call } from "../engine/call.js";
import type { Span } from "../model/lines.js";
import { hasKind } from "../outline/lookup/in-file.js";
import type { Outline, OutlineUnit } from "../outline/outline.js";
import { outlineOf } from "../outline/outline-of.js";
import type { SourceFile } from "../workspace/source-file.js";
import { linePastEnd } from "./common/arguments.js";
import { type Excerpt, type ExcerptAnswer, excerptOf } from "./common/excerpt.js";
import { namelessUnit, textWindow } from "./common/line-range.js";
import { CONTEXT, MAX_LINES, PATH } from "./common/parameters.js";
import type { ArgumentsOf, Tool } from "./tool.js";

const DEFAULT_MAX_LINES = 120;
/** If a unit is too long to show whole, the lines far from the requested one are seldom wanted. */
const DEFAULT_WINDOW_LINES = 41;
const WINDOW_MARGIN = { betweenStatements: 2, withoutGrammar: 10 };

const parameters = {
  type: "object",
  properties: {
    path: PATH,
    line: { type: "integer", minimum: 1 },
    kinds: { type: "array", items: { type: "string" }, description: "Widen to these: function, class, event_handler" },
    context: CONTEXT,
    maxLines: MAX_LINES,
  },
  required: ["path", "line"],
  additionalProperties: false,
} as const;

export const readEnclosing: Tool<ArgumentsOf<typeof parameters>, Excerpt> = {
  name: "read_enclosing",
  description: "Read the smallest function or callback around a line, such as a search hit or a stack frame.",
  parameters,
  run: (args, call) => readAround(call, args),
};

export async function readAround(
  call: Call,
  { path, line, kinds = [], context, maxLines }: ArgumentsOf<typeof parameters>,
): Promise<ExcerptAnswer> {
  const file = call.snapshot.read(path);
  if (line > file.lines.count) throw linePastEnd(file, line);
  const parsesThere = ({ facts }: Outline) => facts !== undefined && !facts.errors.some(touching(file, line));
  const outline = await outlineOf(call, file, { suffices: parsesThere });
  const widened = outline.around(line).find((unit) => kinds.some((kind) => hasKind(unit, kind)));
  const unit = widened ?? outline.enclosing(line) ?? statementAt(outline, line) ?? windowAt(outline, line);
  const remarks =
    kinds.length > 0 && !widened
      ? [`no ${kinds.join(" or ")} contains line ${line}; this is the ${unit.kind} that does`]
      : [];
  return excerptOf(call, outline, unit, {
    anchor: line,
    context,
    maxLines: maxLines ?? DEFAULT_MAX_LINES,
    windowLines: maxLines ?? DEFAULT_WINDOW_LINES,
    remarks,
  });
}

function touching({ lines }: SourceFile, line: number): (span: Span) => boolean {
  return ({ start, end }) => start <= lines.endOf(line) && lines.startOf(line) < end;
}

function statementAt(outline: Outline, line: number): OutlineUnit | undefined {
  const { lines } = outline.file;
  const statement = outline.facts?.statements.find(touching(outline.file, line));
  return (
    statement && namelessUnit(outline, "statement", lines.lineAt(statement.start), lines.lineAt(statement.end - 1))
  );
}

/** For a line between statements, or in a file that nothing can outline. */
function windowAt(outline: Outline, line: number): OutlineUnit {
  const margin = outline.facts ? WINDOW_MARGIN.betweenStatements : WINDOW_MARGIN.withoutGrammar;
  return textWindow(outline, Math.max(1, line - margin), Math.min(outline.file.lines.count, line + margin));
}
