import type { SyntaxFault } from "../../guard/syntax/rules.js";
import { confirmedFaults } from "../../guard/syntax/witnesses.js";
import { someOf } from "../../index/view.js";
import { append, uniqueBy } from "../../model/collections.js";
import type { Finding } from "../../model/finding.js";
import { count } from "../../model/text.js";
import { hitAt } from "../../outline/hits.js";
import type { Outline } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { languageAt } from "../common/language-at.js";
import { type DiagnosticsSource, notesOf } from "./source.js";

/** Enough to keep every parser worker busy. */
const FILES_AT_ONCE = 16;

/** Reports tree-sitter's parse errors, where a second check confirms them. */
export const syntaxDiagnosis: DiagnosticsSource = async (call, { files, named, asked }) => {
  const hasGrammar = (path: string) => languageAt(call, path) !== undefined;
  const wanted = files.filter((path) => hasGrammar(path) || (asked && named.has(path)));
  const findings: Finding[] = [];
  const skipped = new Map<string, string[]>();
  const doubted: string[] = [];
  let checked = 0;
  const check = async (path: string) => {
    if (call.signal.aborted) return append(skipped, "out of time (limits.callMs)", path);
    const file = call.snapshot.tryRead(path);
    if (!file.ok) return append(skipped, file.reason, path);
    const outline = await syntaxOutline(call, file.value);
    if (!outline.facts) return append(skipped, outline.gaps.join("; "), path);
    checked++;
    const { errors } = outline.facts;
    const faults = errors.length > 0 ? await confirmedFaults(call, file.value, outline.language, errors) : [];
    if (faults) findings.push(...uniqueBy(faults, ({ line }) => line).map((fault) => findingOf(outline, fault)));
    else doubted.push(`${path}:${file.value.lines.lineAt(errors[0]?.start ?? 0)}`);
  };
  for (let at = 0; at < wanted.length; at += FILES_AT_ONCE) {
    call.progress({ message: "parsing", done: at, total: wanted.length });
    await Promise.all(wanted.slice(at, at + FILES_AT_ONCE).map(check));
  }
  const doubt = `the grammar cannot parse ${count(doubted.length, "file")} that may be valid: ${someOf(doubted.sort())}`;
  return { findings, checked, gaps: notesOf(skipped), remarks: doubted.length > 0 ? [doubt] : [] };
};

function findingOf(outline: Outline, { line, column, message }: SyntaxFault): Finding {
  return {
    ...hitAt(outline, Math.min(line, outline.file.lines.count), column),
    source: "syntax",
    severity: "error",
    rule: /\bmissing\b|' expected/.test(message) ? "missing-token" : "parse-error",
    message,
  };
}
