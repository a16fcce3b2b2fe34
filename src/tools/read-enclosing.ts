import { hasKind } from "../entries/lookup.js";
import { type Outline, type OutlineUnit, outlineOf } from "../entries/outline.js";
import { SightlineError } from "../model/errors.js";
import type { Span } from "../model/lines.js";
import { count } from "../model/text.js";
import { type Excerpt, excerptOf } from "./excerpt.js";
import { CONTEXT, MAX_LINES, PATH } from "./parameters.js";
import type { ArgumentsOf, Tool } from "./tool.js";

const DEFAULT_MAX_LINES = 120;
/** Of a unit that is too long anyway, the lines far from the asked one are seldom wanted. */
const DEFAULT_WINDOW_LINES = 41;
const PLAIN_WINDOW_MARGIN = 10;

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
  async run({ path, line, kinds = [], context, maxLines }, call) {
    const file = call.snapshot.read(path);
    if (line > file.lines.count) {
      const problem = `Line ${line} is past the end of ${file.path}, which has ${count(file.lines.count, "line")}`;
      throw new SightlineError("bad-argument", problem, `Give a line from 1 to ${file.lines.count}.`);
    }
    const touchesLine = ({ start, end }: Span) => start <= file.lines.endOf(line) && file.lines.startOf(line) < end;
    const outline = await outlineOf(call, file, { suffices: ({ facts }) => facts?.errors.some(touchesLine) === false });
    const widened = outline.around(line).find((unit) => kinds.some((kind) => hasKind(unit, kind)));
    const unit = widened ?? outline.enclosing(line) ?? statementAt(outline, line) ?? windowAt(outline, line);
    const remarks =
      kinds.length > 0 && !widened
        ? [`no ${kinds.join(" or ")} holds line ${line}; this is the ${unit.kind} that does`]
        : [];
    return excerptOf(call, outline, unit, {
      anchor: line,
      context,
      maxLines: maxLines ?? DEFAULT_MAX_LINES,
      windowLines: maxLines ?? DEFAULT_WINDOW_LINES,
      remarks,
    });
  },
};

function statementAt(outline: Outline, line: number): OutlineUnit | undefined {
  const { lines } = outline.file;
  const statement = outline.facts?.statements.find(
    ({ start, end }) => start <= lines.endOf(line) && lines.startOf(line) < end,
  );
  return statement && nameless(outline, "statement", lines.lineAt(statement.start), lines.lineAt(statement.end - 1));
}

/** For a line between statements, or in a file that nothing can outline. */
function windowAt(outline: Outline, line: number): OutlineUnit {
  const margin = outline.facts ? 2 : PLAIN_WINDOW_MARGIN;
  const window = nameless(
    outline,
    "window",
    Math.max(1, line - margin),
    Math.min(outline.file.lines.count, line + margin),
  );
  return { ...window, provenance: { range: "text", name: [] } };
}

function nameless({ file: { lines } }: Outline, kind: string, startLine: number, endLine: number): OutlineUnit {
  const start = lines.startOf(startLine);
  return {
    category: "region",
    handle: "",
    name: kind,
    kind,
    role: "region",
    nodeKind: "",
    start,
    end: lines.endOf(endLine),
    nameAt: start,
    startLine,
    endLine,
    readLine: startLine,
    exported: false,
    flags: [],
    captures: [],
    minor: false,
  };
}
