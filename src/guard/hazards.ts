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

const MOST_USERS = 12;

/** The snapshots of the two calls pin the text before and after. `told` is what the ledger holds on the file. */
export async function newHazards(earlier: Call, later: Call, change: Change, told: ReadonlySet<string>) {
  const { before, after } = change;
  if (!later.engine.languages.of(after)) return undefined;
  const users = defersWork(later, change) ? await usersOf(earlier, after) : [];
  const now = await warningsIn(later, [after, ...users]);
  if (now.length === 0) return undefined;
  const topicOf = ({ hash }: SourceFile) => `warnings:${hash}:${shortHash(now.map(byText).join())}`;
  // If the last edit left the same warnings, the text before this one needs no analysis.
  if (before && told.has(topicOf(before))) return { text: "", topics: [topicOf(after)] };
  const known = before ? await warningsIn(earlier, [before, ...users]) : [];
  // A warning is the same one if its line or its callback is, so moving or renaming either is no news.
  const [come, gone] = [without(now, known, byText), without(known, now, byText)];
  const fresh = without(come, gone, byCallback);
  return { text: describe(later, fresh), topics: [topicOf(after)] };
}

/** Two or three lines on the first of them. */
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

/** Whether the added lines name a scheduler. Only then can a callback from another file come to run late here. */
function defersWork({ engine }: Call, { after, hunks }: Change): boolean {
  const added = hunks.map(({ added }) => after.lines.slice(added.first, added.last)).join("\n");
  const words = new Set(added.match(/\w+/g));
  const symbols = engine.languages.of(after)?.models.flatMap((model) => Object.entries(model.symbols)) ?? [];
  return symbols.some(([name, { effect }]) => isLate(effect) && words.has(name.replace(/.*\W/, "")));
}

/** The nearest of the files that import one, directly or through another. */
async function usersOf(call: Call, { path }: SourceFile): Promise<SourceFile[]> {
  const rings = await withIndex(call, { patience: "glance" }, async (index) =>
    (await index.importGraph()).ringsAround(path),
  );
  return (rings.ok ? rings.value.flat() : []).slice(0, MOST_USERS).flatMap((user) => {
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
