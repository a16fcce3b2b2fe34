// All that a file's report takes from the analysis and the language servers. It is most of a warm report's work.

import { Confirmer } from "../../confirm/confirmer.js";
import type { Call } from "../../engine/call.js";
import { analyseBySyntax, withHints } from "../../findings/lifecycle.js";
import { originsFor } from "../../findings/origins.js";
import type { Analysis } from "../../lifecycle/analysis.js";
import type { Semantic } from "../../model/result.js";
import type { Outline } from "../../outline/outline.js";
import { serverNames } from "../../outline/server-names.js";
import type { Unit } from "../../syntax/facts.js";
import { type LifecyclePart, lifecyclePart } from "./lifecycle-part.js";

export interface JudgedPart extends LifecyclePart {
  /** The better names that a warm server has. */
  naming?: { server: string; names: ReadonlyMap<Unit, string> };
  /** The servers that answered. */
  servers: readonly string[];
  /** Why a server could not be asked. */
  obstacles: readonly string[];
}

export async function judgedPart(call: Call, outline: Outline, semantic: Semantic): Promise<JudgedPart> {
  const { path } = outline.file;
  const { judgements, servers } = call.engine;
  // The same question as a check of the file asks, so that the two find the same.
  const origins = outline.facts ? await originsFor(call, [path]) : [];
  const question = { paths: [path], follow: "callbacks", judgesDropped: true, origins } as const;
  const analysis = outline.facts && (await analyseBySyntax(call, question));
  const work = () => judge(call, outline, analysis, new Confirmer(call, semantic));
  if (semantic === "wait" || analysis?.program.files.get(path)?.facts.units !== outline.units) return work();
  const part = await judgements.of(analysis, {
    stamp: async () => (semantic === "off" ? semantic : servers.revision()),
    work,
    isWorthKeeping: ({ gaps, obstacles }) => gaps.length + obstacles.length === 0 && !call.signal.aborted,
  });
  // These go into the result, which is the caller's to change.
  return { ...part, risks: structuredClone(part.risks), retention: structuredClone(part.retention) };
}

async function judge(call: Call, outline: Outline, bySyntax: Analysis | undefined, confirmer: Confirmer) {
  const analysis = bySyntax && (await withHints(call, bySyntax, confirmer));
  const lifecycle = await lifecyclePart(analysis, outline, confirmer);
  const naming = await namingOf(outline, confirmer);
  return { ...lifecycle, naming, servers: [...confirmer.servers], obstacles: [...confirmer.obstacles] };
}

async function namingOf(outline: Outline, confirmer: Confirmer): Promise<JudgedPart["naming"]> {
  if (!outline.facts || !outline.units.some(({ category }) => category === "callback")) return undefined;
  const session = await confirmer.session(outline.file, false);
  if (!session.ok) return undefined;
  return { server: session.value.id, names: await serverNames(outline, session.value, confirmer) };
}
