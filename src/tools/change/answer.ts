// What `edit_symbol` and `refactor` have in common.
import type { ChangeResult } from "../../change/apply.js";
import type { FileDiff } from "../../change/diff.js";
import { refusal } from "../../change/plan.js";
import type { Call } from "../../engine/call.js";
import { describeEntry } from "../../findings/describe.js";
import { groupBy } from "../../model/collections.js";
import type { SightlineError } from "../../model/errors.js";
import { clip, count, oneLine } from "../../model/text.js";
import { findSymbol } from "../../outline/lookup/find-symbol.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { firstFitting, textBudget } from "../common/budget.js";
import { diffLines } from "../lsp-navigation/diffs.js";
import type { Answer } from "../tool.js";

const LISTED = 10;
const LONGEST_MESSAGE = 240;

export const WRITING_PARAMETERS = {
  dryRun: { type: "boolean", description: "Only give the diff" },
  force: { type: "boolean", description: "Go ahead despite a doubt" },
  semantic: { type: "string", enum: ["off", "if-ready", "wait"], description: "off: skip the type check" },
} as const;

/** The units that a name refers to. Refuses while the index is incomplete, since another match may exist. */
export async function findToChange(call: Call, symbol: string, path: string | undefined): Promise<Located[]> {
  const { found, gaps, remarks } = await findSymbol(call, symbol, { path });
  const isUnsure = gaps.length > 0 && Boolean(call.engine.index.extent?.pending);
  if (isUnsure) throw refusal(`There may be another ${symbol}: ${gaps[0]}`, "Give its file as path.");
  const [, line] = /@(\d+)$/.exec(symbol) ?? [];
  if (line && remarks.length > 0) throw refusal(`${symbol} is not there: ${remarks[0]}`, "Read it again.");
  return found;
}

/** The error for a name with several matches. A change never guesses. */
export function ambiguity(symbol: string, found: readonly Located[]): SightlineError {
  const listed = found
    .slice(0, LISTED)
    .map(({ outline, unit }) => `${outline.file.path}:${describeEntry(outline.entry(unit))}`);
  return refusal(`${symbol} matches ${found.length} entries`, `Name one by its path and handle:\n${listed.join("\n")}`);
}

/** Set `showsDiff` if the caller did not write the new text. A dry run always shows the diff. */
export function changeAnswer(call: Call, title: string, result: ChangeResult, showsDiff = false): Answer<ChangeResult> {
  const render = () => {
    const { applied, changes, handles, findings } = result;
    if (changes.length === 0) return "";
    const byPath = groupBy(handles, ({ path }) => path);
    const named = (path: string) =>
      (byPath.get(path) ?? []).slice(0, LISTED).map(({ handle, line }) => ` ${line} ${handle}`);
    const lines = changes.flatMap((change) => [
      ...(showsDiff || !applied ? diffLines(change) : [summaryOf(change)]),
      ...named(change.path),
    ]);
    const introduced = findings
      .slice(0, LISTED)
      .map(
        ({ path, line, severity, rule, message }) =>
          `${path}:${line} ${severity} ${rule}: ${clip(oneLine(message), LONGEST_MESSAGE)}`,
      );
    const footer = findings.length > 0 ? [`introduced ${count(findings.length, "finding")}:`, ...introduced] : [];
    const fitting = firstFitting(lines, textBudget(call) - Buffer.byteLength(footer.join("\n")));
    const cut =
      fitting.length < lines.length ? [`${lines.length - fitting.length} more lines (limits.resultBytes)`] : [];
    const files = count(new Set(changes.map(({ path }) => path)).size, "file");
    return [`${title}: ${files}, ${applied ? "applied" : "not applied"}`, ...fitting, ...cut, ...footer].join("\n");
  };
  return { result, render };
}

function summaryOf({ path, diff }: FileDiff): string {
  if (!diff.startsWith("@@")) return diff ? `${path}: ${diff}` : path;
  const amount = (sign: string) => diff.split("\n").filter((line) => line.startsWith(sign)).length;
  return `${path} +${amount("+")} -${amount("-")}`;
}
