// The part of a file's report that comes from the lifecycle analysis and language servers. It is costly, so it is
// cached.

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

export interface AnalysisPart extends LifecyclePart {
  /** Better names for callbacks, from a running server. */
  naming?: { server: string; names: ReadonlyMap<Unit, string> };
  /** The servers that answered. */
  servers: readonly string[];
  /** Why a server could not be asked. */
  obstacles: readonly string[];
}

export async function analysisPart(call: Call, outline: Outline, semantic: Semantic): Promise<AnalysisPart> {
  const { path } = outline.file;
  const { judgements, servers } = call.engine;
  // Use the same options as `diagnostics`, so that both report the same findings.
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
  // Copies, since the caller may modify the result.
  return { ...part, risks: structuredClone(part.risks), retention: structuredClone(part.retention) };
}

async function judge(call: Call, outline: Outline, bySyntax: Analysis | undefined, confirmer: Confirmer) {
  const analysis = bySyntax && (await withHints(call, bySyntax, confirmer));
  const lifecycle = await lifecyclePart(analysis, outline, confirmer);
  const naming = await namingOf(outline, confirmer);
  return { ...lifecycle, naming, servers: [...confirmer.servers], obstacles: [...confirmer.obstacles] };
}

async function namingOf(outline: Outline, confirmer: Confirmer): Promise<AnalysisPart["naming"]> {
  if (!outline.facts || !outline.units.some(({ category }) => category === "callback")) return undefined;
  const session = await confirmer.session(outline.file, false);
  if (!session.ok) return undefined;
  return { server: session.value.id, names: await serverNames(outline, session.value, confirmer) };
}
