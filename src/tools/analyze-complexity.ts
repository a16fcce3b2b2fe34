import type { Call } from "../engine/call.js";
import { lineRange } from "../findings/describe.js";
import { someOf } from "../index/view.js";
import type { Entry } from "../model/entry.js";
import { type Result, resultWith } from "../model/result.js";
import { count } from "../model/text.js";
import { type Delegator, delegatorsIn } from "../outline/delegation.js";
import { withIndex } from "../outline/indexed.js";
import { Outline } from "../outline/outline.js";
import { syntaxOutline } from "../outline/outline-of.js";
import { listFiles } from "../search/ripgrep.js";
import { measuresComplexity } from "../syntax/measures.js";
import type { SourceFile } from "../workspace/source-file.js";
import { firstFitting, outOfTime, textBudget } from "./common/budget.js";
import { languageAt } from "./common/language-at.js";
import { LIMIT, PATHS } from "./common/parameters.js";
import type { ArgumentsOf, Tool } from "./tool.js";

const DEFAULT_LIMIT = 20;
/** Parsing up to this many files is quicker than checking that the index is current. */
const FILES_PARSED_DIRECTLY = 30;
const FILES_AT_ONCE = 8;

const parameters = {
  type: "object",
  properties: { paths: { ...PATHS, minItems: 1 }, limit: LIMIT },
  required: ["paths"],
  additionalProperties: false,
} as const;

type MeasuredEntry = Entry & { complexity: number };

export interface ComplexityResult extends Result {
  /** Worst first. */
  functions: MeasuredEntry[];
  /** All functions that were measured. */
  total: number;
  delegators: Delegator[];
}

export const analyzeComplexity: Tool<ArgumentsOf<typeof parameters>, ComplexityResult> = {
  name: "analyze_complexity",
  description: "Functions by cyclomatic complexity, worst first, and classes that only delegate.",
  parameters,
  empty: { functions: [], total: 0, delegators: [] },
  async run({ paths, limit = DEFAULT_LIMIT }, call) {
    const { sources, gaps, remarks } = await measurableFiles(call, paths);
    const outlines = (await storedOutlines(call, sources)) ?? (await parsedOutlines(call, sources));
    const unparsed = outlines.flatMap((outline) => outline.gaps);
    if (unparsed.length > 0) gaps.push(someOf(unparsed, "; "));
    gaps.push(...outOfTime(call));
    const measured = outlines
      .flatMap((outline) =>
        outline.units.flatMap((unit) => (unit.complexity ? [{ outline, unit, complexity: unit.complexity }] : [])),
      )
      .sort((a, b) => b.complexity - a.complexity);
    const result: ComplexityResult = {
      ...resultWith(gaps, remarks),
      ...(outlines.length === 0 && gaps.length > 0 && { status: "unavailable" }),
      functions: measured
        .slice(0, limit)
        .map(({ outline, unit, complexity }) => ({ ...outline.entry(unit), complexity })),
      total: measured.length,
      delegators: delegatorsIn(outlines).slice(0, limit),
    };
    return { result, render: () => (result.status === "unavailable" ? "" : render(result, textBudget(call))) };
  },
};

async function measurableFiles(call: Call, paths: readonly string[]) {
  const { workspace, languages } = call.engine;
  const { roles } = languages;
  const named = new Set(paths.map((given) => workspace.fence.locate(given).path));
  const accept = (path: string) =>
    named.has(path) || (!roles.isDependency(path) && languageAt(call, path) !== undefined);
  const { files, gaps, remarks } = await listFiles(workspace, { paths, accept, signal: call.signal });
  const unmeasured = new Set<string>();
  const generatedKind: string[] = [];
  const sources = files.flatMap((path) => {
    const file = call.snapshot.tryRead(path);
    const language = file.ok ? languages.of(file.value) : undefined;
    if (!file.ok) gaps.push(file.reason);
    else if (!named.has(path) && roles.generatedKind(file.value)) generatedKind.push(path);
    else if (language && measuresComplexity(language)) return [file.value];
    // Data and prose files have no functions, so skipping them is no gap.
    else if (named.has(path) || language?.query.includes("@function")) unmeasured.add(language?.name ?? path);
    return [];
  });
  if (unmeasured.size > 0) gaps.push(`complexity is not measured for ${[...unmeasured].join(", ")}`);
  if (generatedKind.length > 0) remarks.push(`skipped as generated or minified: ${someOf(generatedKind)}`);
  return { sources, gaps, remarks };
}

/** Outlines from the index. Undefined if parsing is quicker, or the index is not ready. */
async function storedOutlines(call: Call, sources: readonly SourceFile[]): Promise<Outline[] | undefined> {
  if (sources.length <= FILES_PARSED_DIRECTLY || !call.engine.index.exists) return undefined;
  const stored = await withIndex(call, { patience: "none" }, (index) => {
    // A stored outline does not say where the parse errors are, so reparse those files.
    const broken = new Set(index.view.store.filesWithErrors());
    const outlineOf = (file: SourceFile) =>
      broken.has(file.path) ? syntaxOutline(call, file) : index.outlineOf(file.path);
    return Promise.all(sources.map(outlineOf));
  });
  return stored.ok ? stored.value.filter((outline) => outline !== undefined) : undefined;
}

async function parsedOutlines(call: Call, sources: readonly SourceFile[]): Promise<Outline[]> {
  const outlines: Outline[] = [];
  for (let done = 0; done < sources.length && !call.signal.aborted; done += FILES_AT_ONCE) {
    call.progress({ message: "measuring", done, total: sources.length });
    const batch = sources.slice(done, done + FILES_AT_ONCE);
    const parsed = await Promise.all(batch.map((file) => syntaxOutline(call, file)));
    // Drop the flow facts, which take far more memory than the rest.
    outlines.push(...parsed.map(({ file, language, units, gaps }) => new Outline(file, language, units, gaps)));
  }
  return outlines;
}

function render({ functions, total, delegators }: ComplexityResult, budget: number): string {
  const heading = total === 0 ? "no functions" : `${count(total, "function")} by cyclomatic complexity`;
  const rows = firstFitting(functions.map(functionLine), budget * 0.75);
  const ceiling = functions[Math.max(0, rows.length - 1)]?.complexity;
  const rest =
    rows.length < total ? [`${total - rows.length} more, none above ${ceiling}: raise limit or narrow paths`] : [];
  return [heading, ...rows, ...rest, ...firstFitting(delegators.map(delegatorLine), budget / 4)].join("\n");
}

function functionLine(entry: MeasuredEntry): string {
  return `${entry.complexity} ${entry.path}:${lineRange(entry)} ${entry.handle}`;
}

function delegatorLine({ path, startLine, handle, kind, forwarding, methods, to }: Delegator): string {
  return `${kind}: ${path}:${startLine} ${handle}, ${forwarding} of ${methods} methods only forward to ${to.join(", ")}`;
}
