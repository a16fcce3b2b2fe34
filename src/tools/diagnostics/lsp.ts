import { extname } from "node:path";
import type { Call } from "../../engine/call.js";
import { type FoundProblem, ProjectChecks, summarise } from "../../lsp/checks/index.js";
import type { ServerDiagnostic } from "../../lsp/types.js";
import { append, groupBy } from "../../model/collections.js";
import type { Finding } from "../../model/finding.js";
import { count } from "../../model/text.js";
import { hitAt } from "../../outline/hits.js";
import { outlineOf } from "../../outline/outline-of.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type DiagnosticsSource, notesOf } from "./source.js";

const COLD = 'a folder waits for a language server only with sources=["lsp"]';

/** The language servers' diagnostics. For a folder, waits for a server to start only if `sources` names `lsp`. */
export const lspDiagnosis: DiagnosticsSource = async (call, { files, named, asked }) => {
  const { engine, snapshot, signal } = call;
  const served = files.filter((path) => engine.servers.takes(path) || (asked && named.has(path)));
  // Go language by language, or with more languages than `limits.servers` the servers would keep evicting each other.
  const wanted = [...groupBy(served, extname).values()].flat();
  const findings: Finding[] = [];
  const [failed, notWaitedFor] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const remarks = new Set<string>();
  const project = new ProjectChecks(engine.workspace, snapshot);
  /** For each diagnostic that is left out, the project problem that causes it. */
  const explained: FoundProblem[] = [];
  let checked = 0;

  const check = async (path: string) => {
    if (signal.aborted) return append(failed, "out of time (limits.callMs)", path);
    const waits = asked || named.has(path);
    if (!waits && call.semantic === "off") return append(notWaitedFor, COLD, path);
    const file = snapshot.tryRead(path);
    if (!file.ok) return append(failed, file.reason, path);
    const session = await engine.servers.session(file.value, {
      semantic: waits ? "wait" : "if-ready",
      snapshot,
      signal,
    });
    if (!session.ok) return waits ? append(failed, session.reason, path) : append(notWaitedFor, COLD, path);
    const answer = await session.value.diagnostics(file.value);
    if (!answer.ok) return append(failed, answer.reason, path);
    checked++;
    for (const note of session.value.notes) remarks.add(note);
    if (answer.value.length === 0) return;
    const problems = await project.around(session.value.server, file.value.absolute);
    const causes = answer.value.map(({ rule, message }) =>
      problems.find(({ explains }) => explains?.test(`${rule} ${message}`)),
    );
    explained.push(...causes.flatMap((cause) => cause ?? []));
    const own = answer.value.filter((_, index) => !causes[index]);
    findings.push(...(await findingsOf(call, file.value, own)));
    for (const { text, explains } of problems) if (!explains) remarks.add(text);
    for (const note of session.value.trustNotes()) remarks.add(note);
  };
  // A file must stay open until its diagnostics are published.
  const size = Math.ceil(engine.workspace.settings.limits.serverDocuments / 2);
  for (let at = 0; at < wanted.length; at += size) {
    call.progress({ message: "asking language servers", done: at, total: wanted.length });
    await Promise.all(wanted.slice(at, at + size).map(check));
  }
  const lacks = [...groupBy(explained, ({ check }) => check).values()].map(
    (alike) => `${summarise(alike)}. Left out: ${count(alike.length, "finding")} that this can cause`,
  );
  return { findings, checked, gaps: [...lacks, ...notesOf(failed)], remarks: [...notesOf(notWaitedFor), ...remarks] };
};

async function findingsOf(call: Call, file: SourceFile, diagnostics: readonly ServerDiagnostic[]): Promise<Finding[]> {
  const outline = await outlineOf(call, file, { suffices: () => true });
  return diagnostics.map(({ start, severity, rule, message }) => ({
    ...hitAt(outline, Math.min(start.line, file.lines.count), start.column),
    source: "lsp",
    severity,
    rule,
    message,
  }));
}
