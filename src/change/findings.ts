// The type errors and lifecycle warnings that a change introduces.
import type { Call } from "../engine/call.js";
import { lifecycleFindings } from "../findings/lifecycle.js";
import { groupBy, without } from "../model/collections.js";
import { bySeverity, type Finding } from "../model/finding.js";
import type { Semantic } from "../model/result.js";
import { count } from "../model/text.js";
import { hitAt } from "../outline/hits.js";
import { withIndex } from "../outline/indexed.js";
import { syntaxOutline } from "../outline/outline-of.js";
import type { SourceFile } from "../workspace/source-file.js";

/** Below the default of `limits.serverDocuments`, so that the server has the whole proposed change open at once. */
const MAX_FILES = 60;

/** What was found in each file, by source and absolute path. A file that could not be checked has no entry. */
export interface Survey {
  found: Map<string, Finding[]>;
  notes: string[];
}

const keyOf = (source: Finding["source"], absolute: string) => `${source} ${absolute}`;

export function wasTypeChecked({ snapshot }: Call, { found }: Survey, path: string): boolean {
  const file = snapshot.tryRead(path);
  return file.ok && found.has(keyOf("lsp", file.value.absolute));
}

/** The changed files, then those nearest to them in the import graph. */
export async function filesToCheck(
  call: Call,
  changed: readonly string[],
): Promise<{ paths: string[]; notes: string[] }> {
  const { engine, snapshot } = call;
  const modules = engine.modules(snapshot);
  const importers = await withIndex(call, { patience: "brief" }, async (index) => {
    const graph = await index.importGraph();
    const neighbours = changed.flatMap((path) => {
      const language = engine.languages.forPath(path);
      return language ? modules.neighbours(language, path) : [];
    });
    const direct = [...changed.flatMap((path) => graph.importersOf(path)), ...neighbours];
    return { direct, all: graph.ringsAround("", direct).flat(), gaps: index.view.behind > 0 ? index.view.gaps : [] };
  });
  const { direct = [], all = [], gaps } = importers.ok ? importers.value : { gaps: [importers.reason] };
  const unchecked = new Set([...changed, ...direct]).size - MAX_FILES;
  return {
    paths: [...new Set([...changed, ...all])].slice(0, MAX_FILES),
    notes: [
      ...gaps.map((gap) => `some importers were not checked: ${gap}`),
      ...(unchecked > 0 ? [`${count(unchecked, "further file")} that this may affect went unchecked`] : []),
    ],
  };
}

export async function survey(call: Call, paths: readonly string[], semantic: Semantic): Promise<Survey> {
  const files = paths.map((path) => call.snapshot.tryRead(path)).flatMap((read) => (read.ok ? [read.value] : []));
  const result: Survey = { found: new Map(), notes: [] };
  await Promise.all([
    semantic === "off" ? undefined : addTypeErrors(call, files, semantic, result),
    call.engine.workspace.settings.gates?.lifecycle === "off" ? undefined : addWarnings(call, files, result),
  ]);
  return result;
}

async function addTypeErrors(call: Call, files: SourceFile[], semantic: "wait" | "if-ready", { found, notes }: Survey) {
  const { engine, snapshot, signal } = call;
  call.progress({ message: "checking types" });
  const check = async (file: SourceFile) => {
    const session = await engine.servers.session(file, { semantic, snapshot, signal });
    const answer = session.ok ? await session.value.diagnostics(file) : session;
    if (!answer.ok) return void notes.push(`types were not checked: ${answer.reason}`);
    const errors = answer.value.filter(({ severity }) => severity === "error");
    const outline = errors.length > 0 ? await syntaxOutline(call, file) : undefined;
    const findings = errors.flatMap(({ start, severity, rule, message }): Finding[] => {
      const line = Math.min(start.line, file.lines.count);
      return outline ? [{ ...hitAt(outline, line, start.column), source: "lsp", severity, rule, message }] : [];
    });
    found.set(keyOf("lsp", file.absolute), findings);
  };
  await Promise.all(files.filter(({ path }) => engine.servers.takes(path)).map(check));
}

async function addWarnings(call: Call, files: SourceFile[], { found, notes }: Survey) {
  const code = files.filter((file) => call.engine.languages.of(file));
  try {
    const warnings = (await lifecycleFindings(call, code)).filter(({ severity }) => severity !== "info");
    // An analysis that was cut short would make old warnings look new.
    call.signal.throwIfAborted();
    const byPath = groupBy(warnings, ({ path }) => path);
    for (const { path, absolute } of code) found.set(keyOf("lifecycle", absolute), byPath.get(path) ?? []);
  } catch (error) {
    if (!call.signal.aborted) throw error;
    notes.push("lifecycle warnings were not checked in time (limits.callMs)");
  }
}

/** The findings that are new in `after`. `origin` maps a file to its earlier path, or to undefined if it is new. */
export function introduced(before: Survey, after: Survey, origin: (absolute: string) => string | undefined): Finding[] {
  const [appeared, disappeared]: [Finding[], Finding[]] = [[], []];
  for (const [key, findings] of after.found) {
    const [, source, absolute = ""] = /^(\w+) (.*)$/s.exec(key) ?? [];
    const earlier = origin(absolute);
    const known = earlier === undefined ? [] : before.found.get(`${source} ${earlier}`);
    if (!known) continue;
    const byLine = ({ rule, context }: Finding) => `${rule} ${context}`;
    appeared.push(...without(findings, known, byLine));
    disappeared.push(...without(known, findings, byLine));
  }
  // A finding is not new if only its line changed (same message) or only its message did (same line, as after a
  // rename).
  const byMessage = ({ rule, message }: Finding) => `${rule} ${message}`;
  const byPlace = ({ rule, path, line }: Finding) => `${rule} ${path}:${line}`;
  return without(without(appeared, disappeared, byMessage), without(disappeared, appeared, byMessage), byPlace).sort(
    bySeverity,
  );
}
