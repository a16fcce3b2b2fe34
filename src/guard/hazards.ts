// The lifecycle warnings that a change introduces.
import type { Call } from "../engine/call.js";
import { lifecycleFindings } from "../findings/lifecycle.js";
import { isLate } from "../languages/library-model.js";
import { without } from "../model/collections.js";
import type { Finding } from "../model/finding.js";
import { count } from "../model/text.js";
import { withIndex } from "../outline/indexed.js";
import { splitHandle } from "../syntax/handles.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { Change } from "./change.js";
import { shortHash } from "./ledger/ledger.js";

const MAX_IMPORTERS = 12;

/** `earlier` and `later` see the text before and after the change. `told` has the file's topics from the ledger. */
export async function newHazards(earlier: Call, later: Call, change: Change, told: ReadonlySet<string>) {
  const { before, after } = change;
  if (!later.engine.languages.of(after)) return undefined;
  const users = defersWork(later, change) ? await usersOf(earlier, after) : [];
  const now = await warningsIn(later, [after, ...users]);
  if (now.length === 0) return undefined;
  const topicOf = ({ hash }: SourceFile) => `warnings:${hash}:${shortHash(now.map(byText).join())}`;
  // If the previous edit left the same warnings, skip analysing the old text.
  if (before && told.has(topicOf(before))) return { text: "", topics: [topicOf(after)] };
  const known = before ? await warningsIn(earlier, [before, ...users]) : [];
  // Match warnings by line text or by callback, so that moving or renaming code does not make one look new.
  const [appeared, disappeared] = [without(now, known, byText), without(known, now, byText)];
  const fresh = without(appeared, disappeared, byCallback);
  return { text: describe(later, fresh), topics: [topicOf(after)] };
}

/** Describes the first finding in two or three lines, and counts the rest. */
function describe(call: Call, [first, ...more]: readonly Finding[]): string {
  if (!first) return "";
  const { path, line, rule, message, subject, hops = [] } = first;
  const chain = hops.map((hop) => `${hop.step} ${hop.path}:${hop.line}`).join(" > ");
  const diagnostics = call.toolName("diagnostics");
  const rest = diagnostics ? `: ${diagnostics} ${JSON.stringify({ paths: [path], sources: ["lifecycle"] })}` : "";
  return [
    `This edit introduces a lifecycle warning (${rule}) at ${path}:${line}${subject ? ` in ${subject.handle}` : ""}:`,
    chain ? `${message} Kept by ${chain}` : message,
    ...(more.length > 0 ? [`And ${count(more.length, "other")}${rest}`] : []),
  ].join("\n");
}

/** Whether the added lines mention a scheduler. Only then can the edit delay a callback from another file. */
function defersWork({ engine }: Call, { after, hunks }: Change): boolean {
  const added = hunks.map(({ added }) => after.lines.slice(added.first, added.last)).join("\n");
  const words = new Set(added.match(/\w+/g));
  const symbols = engine.languages.of(after)?.models.flatMap((model) => Object.entries(model.symbols)) ?? [];
  return symbols.some(([name, { effect }]) => isLate(effect) && words.has(name.replace(/.*\W/, "")));
}

/** The nearest files that import this one, directly or indirectly. */
async function usersOf(call: Call, { path }: SourceFile): Promise<SourceFile[]> {
  const rings = await withIndex(call, { patience: "glance" }, async (index) =>
    (await index.importGraph()).ringsAround(path),
  );
  return (rings.ok ? rings.value.flat() : []).slice(0, MAX_IMPORTERS).flatMap((user) => {
    const file = call.snapshot.tryRead(user);
    return file.ok ? [file.value] : [];
  });
}

async function warningsIn(call: Call, files: readonly SourceFile[]): Promise<Finding[]> {
  const findings = await lifecycleFindings(call, files);
  // An analysis that was cut short would make old warnings look new.
  call.signal.throwIfAborted();
  return findings.filter(({ severity }) => severity !== "info");
}

const byText = ({ rule, path, context }: Finding) => `${rule} ${path} ${context}`;
const byCallback = ({ rule, path, subject, enclosing = "" }: Finding) =>
  `${rule} ${path} ${splitHandle(subject?.handle ?? enclosing).path}`;
