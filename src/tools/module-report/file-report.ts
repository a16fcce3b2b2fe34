import type { Call } from "../../engine/call.js";
import { groupBy, itemAt, remember } from "../../model/collections.js";
import type { Entry } from "../../model/entry.js";
import { covers } from "../../model/lines.js";
import { resultWith } from "../../model/result.js";
import type { Outline } from "../../outline/outline.js";
import { outlineOf } from "../../outline/outline-of.js";
import { isRiskFlag, rankUnits } from "../../rank/file-units.js";
import type { ImportTarget } from "../../resolve/modules/modules.js";
import type { Unit } from "../../syntax/facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { textBudget } from "../common/budget.js";
import type { Answer } from "../tool.js";
import { type AnalysisPart, analysisPart } from "./judged-part.js";
import type { ReportArguments } from "./parameters.js";
import { renderReport } from "./render.js";
import type { FileReport, Import } from "./result.js";
import { routeFlags } from "./route-flags.js";
import { type Measures, usagePart } from "./usage-part.js";

const RECOMMENDED = 4;

export async function fileReport(file: SourceFile, args: ReportArguments, call: Call): Promise<Answer<FileReport>> {
  const { focus, nearLines, view = "default", semantic = call.semantic } = args;
  call.engine.syntax.prepareBeside(file);
  const outline = await outlineOf(call, file, { semantic: args.semantic });
  const analysed = await analysisPart(call, outline, semantic);
  const { obstacles, servers, naming } = analysed;
  const { usage, remarks, measuresOf, bonusOf } = await usagePart(call, outline);
  const routes = await routeFlags(call, outline);
  const flags = new Map<Unit, string[]>();
  const flagsOf = (unit: Unit) =>
    remember(flags, unit, () => [
      ...new Set([...(routes.get(unit.handle) ?? []), ...unit.flags, ...(analysed.flags.get(unit) ?? [])]),
    ]);
  const ranking = rankUnits(outline, { focus, nearLines, flagsOf, findings: analysed.risks, bonusOf });
  const entries = new Map<Unit, Entry & Measures>();
  const entryOf = (unit: Unit) =>
    remember(entries, unit, () =>
      Object.assign(namedEntry(outline, unit, naming), { flags: flagsOf(unit) }, measuresOf(unit)),
    );

  const subjects = new Set(analysed.risks.map(({ subject }) => subject?.handle));
  const isWorthListing = (unit: Unit) =>
    !unit.minor || isNotable(unit) || subjects.has(unit.handle) || flagsOf(unit).some(isRiskFlag);
  const readable = ranking.reads.filter((unit) => isWorthListing(unit) && !(unit.minor && isNotable(unit)));
  const reads = nonOverlapping(readable);
  const callbackReads = nonOverlapping(readable.filter(({ category }) => category === "callback"));
  const isShown = (unit: Unit) =>
    view === "full" ||
    (view === "default" ? isWorthListing(unit) : reads.includes(unit) || callbackReads.includes(unit));
  const shown = outline.units.filter(isShown);

  const gaps = [...outline.gaps, ...analysed.gaps, ...(semantic === "wait" ? obstacles : [])];
  const result: FileReport = {
    ...resultWith(gaps, [...obstacles, ...remarks]),
    ...(!outline.facts && outline.units.length === 0 && gaps.length > 0 && { status: "unavailable" }),
    path: file.path,
    language: outline.language,
    lines: file.lines.count,
    symbols: shown.filter(({ category }) => category !== "callback").map(entryOf),
    callbacks: shown.filter(({ category }) => category === "callback").map(entryOf),
    imports: importsOf(outline, analysed.imports),
    risks: analysed.risks,
    retention: analysed.retention,
    recommendedReads: reads.map(({ handle }) => handle),
    recommendedCallbacks: callbackReads.map(({ handle }) => handle),
    ...usage,
    capabilities: call.engine.languages.capabilities(outline.language),
  };
  const ranked = ranking.listed.filter(isShown);
  return {
    result,
    render: () =>
      renderReport(result, { outline, ranked, reads, entryOf, servers, view, focus, budget: textBudget(call) }),
  };
}

/** Units that are listed however small they are. */
function isNotable({ role, flags }: Unit): boolean {
  return (
    ["task", "event_handler", "unsafe_boundary"].includes(role) || flags.some((flag) => flag.startsWith("sensitive "))
  );
}

/** The first few units, skipping any that is inside a better one. */
function nonOverlapping(units: readonly Unit[]): Unit[] {
  const chosen: Unit[] = [];
  for (const unit of units) {
    if (chosen.length === RECOMMENDED) break;
    if (!chosen.some((better) => covers(better, unit) && better.role !== "type")) chosen.push(unit);
  }
  return chosen;
}

function namedEntry(outline: Outline, unit: Unit, naming: AnalysisPart["naming"]): Entry {
  const entry = outline.entry(unit);
  const name = naming?.names.get(unit);
  if (name === undefined) return entry;
  const { provenance } = entry;
  return { ...entry, name, provenance: { ...provenance, name: [...provenance.name, "lsp"], server: naming?.server } };
}

function importsOf({ facts, file }: Outline, targets: readonly ImportTarget[]): Import[] {
  const imports = (facts?.flow.imports ?? []).map((fact, index) => ({ ...fact, files: targets[index]?.files ?? [] }));
  imports.sort((a, b) => a.at - b.at);
  return [...groupBy(imports, ({ module }) => module)].map(([module, group]) => ({
    module,
    names: [...new Set(group.flatMap(({ name }) => name ?? []))],
    line: file.lines.lineAt(itemAt(group, 0).at),
    files: [...new Set(group.flatMap(({ files }) => files))],
  }));
}
