import { receiptForRanges } from "../../guard/ledger/receipt.js";
import { someOf } from "../../index/view.js";
import { groupBy } from "../../model/collections.js";
import { clip } from "../../model/text.js";
import { estimateTokens } from "../../rank/tokens.js";
import type { Place } from "../common/places.js";
import type { ExploreResult } from "./result.js";

const LONGEST_WARNING = 200;
const LONGEST_HANDLE = 80;

/** The source is never cut. The summary lines after it are dropped if they do not fit. */
export function renderExploration(result: ExploreResult, maxTokens: number, readTool: string | undefined): string {
  if (result.units.length + result.leftOut.length === 0)
    return `nothing in the project matches that${result.status === "complete" ? "" : " so far"}`;
  const source = result.units.length > 0 ? sourceLines(result) : [];
  let left = maxTokens - estimateTokens([...source, ...result.notes].join("\n"));
  const [leftOut, about] = [leftOutLines(result, readTool), aboutLines(result)];
  const kept = new Set<string>();
  for (const line of [...leftOut, ...about]) {
    const cost = estimateTokens(line) + 1;
    if (cost > left) continue;
    left -= cost;
    kept.add(line);
  }
  return [...source, ...[...about, ...leftOut].filter((line) => kept.has(line))].join("\n");
}

function sourceLines({ units }: ExploreResult): string[] {
  const byFile = [...groupBy(units, ({ path }) => path)].map(([path, inFile]) => {
    const excerpts = inFile.flatMap((unit) =>
      unit.excerpts.map((excerpt, at) => ({ ...excerpt, unit, isFirst: at === 0 })),
    );
    return { path, excerpts: excerpts.sort((a, b) => a.startLine - b.startLine) };
  });
  const bodies = byFile.flatMap(({ path, excerpts }) => [
    "",
    path,
    ...excerpts.flatMap(({ unit, isFirst, startLine, body }) => {
      const part = unit.shown === "body" ? "" : ` ${unit.startLine}-${unit.endLine}, ${unit.shown}`;
      const title = isFirst ? `# ${unit.handle}${part}` : "…";
      return [title, ...body.split("\n").map((line, at) => `${startLine + at}\t${line}`)];
    }),
  ]);
  return [receiptForRanges(byFile), ...bodies, ""];
}

const named = ({ handle, path, line }: Place) => `${clip(handle, LONGEST_HANDLE)} ${path}:${line}`.trim();

function aboutLines({ routes, findings, paths, users, units }: ExploreResult): string[] {
  const isShown = ({ path, handle }: Place) => units.some((unit) => unit.path === path && unit.handle === handle);
  const stepOf = (step: Place) => (isShown(step) ? step.handle : named(step));
  return [
    ...routes.map(
      ({ name, path, line, handler }) => `route: ${name} at ${path}:${line}${handler ? ` → ${handler}` : ""}`,
    ),
    ...findings.map(({ path, line, rule, message }) => `! ${path}:${line} ${rule}: ${clip(message, LONGEST_WARNING)}`),
    ...paths.map(
      (steps) =>
        `calls: ${steps.map((step) => stepOf(step) + (step.confidence ? ` (${step.confidence})` : "")).join(" → ")}`,
    ),
    ...users.map(({ handle, callers, tests }) => {
      if (!callers) return `${handle} has too common a name to list its callers here`;
      const more = callers.length > 3 ? ` ${callers.length} in all` : "";
      const parts = [
        callers.length > 0 && `also called by ${someOf(callers.map(named))}${more}`,
        tests.length > 0 && `tested in ${someOf(tests)}`,
      ];
      return `${handle}: ${parts.filter(Boolean).join("; ")}`;
    }),
  ];
}

function leftOutLines({ units, leftOut }: ExploreResult, readTool = "read"): string[] {
  const parts = units.filter(({ shown }) => shown !== "body").slice(0, 2);
  const ranges = [...parts, ...leftOut].map(({ path, startLine, endLine, handle }, at) =>
    at < parts.length
      ? `${path}:${startLine}-${endLine}`
      : `${path}:${startLine}-${endLine} ${clip(handle, LONGEST_HANDLE)}`,
  );
  return ranges.length > 0 ? [`left out: ${readTool} symbols=${JSON.stringify(ranges)}`] : [];
}
