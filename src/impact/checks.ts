// The lifecycle warnings and the server's errors that are new in and around the changed files.
import { filesToCheck, survey, wasTypeChecked } from "../change/findings.js";
import { callBefore, type WorkingChange } from "../change/git/working-change.js";
import type { Call } from "../engine/call.js";
import type { Finding } from "../model/finding.js";
import type { Semantic } from "../model/result.js";
import { newFindings } from "./new-findings.js";

export async function introducedBy(call: Call, change: WorkingChange, code: readonly string[], semantic: Semantic) {
  const { paths, notes } = await filesToCheck(call, code);
  const after = await survey(call, paths, semantic);
  const now = [...after.found.values()].flat();
  const gaps = [...notes, ...after.notes.filter((note) => semantic === "wait" || !note.startsWith("types"))];
  const typeChecked = new Set(paths.filter((path) => wasTypeChecked(call, after, path)));
  if (now.length === 0) return { findings: [] as Finding[], gaps, typeChecked };
  const formerly = change.files.flatMap(({ before }) => before?.path ?? []);
  const hasErrors = now.some(({ source }) => source === "lsp");
  const before = await survey(
    callBefore(call, change),
    [...new Set([...formerly, ...paths])],
    hasErrors ? semantic : "off",
  );
  // With nothing to compare with, old findings would look new.
  const comparable = [...after.found].flatMap(([key, findings]) => (before.found.has(key) ? findings : []));
  const findings = newFindings([...before.found.values()].flat(), comparable, change.files);
  return { findings, typeChecked, gaps: comparable.length < now.length ? [...gaps, ...before.notes] : gaps };
}
