// Finds the uses of definitions in the index.
import type { Call } from "../engine/call.js";
import { type Indexed, withIndex } from "../outline/indexed.js";
import type { Located } from "../outline/lookup/in-workspace.js";
import type { NameUse } from "../references/text-matches.js";
import type { Edge } from "../resolve/edge.js";
import { refusal } from "./plan.js";

const LISTED = 10;

/** Waits for a complete index: a change based on some of the uses would break the others. */
export async function withWholeIndex<T>(call: Call, ask: (index: Indexed) => T | Promise<T>): Promise<T> {
  const answer = await withIndex(call, { patience: "build" }, async (index) => ({
    isBehind: index.view.behind > 0,
    value: await ask(index),
  }));
  call.signal.throwIfAborted();
  if (answer.ok && !answer.value.isBehind) return answer.value.value;
  const reason = answer.ok ? "the index is not built yet" : answer.reason;
  throw refusal(`The uses are not known: ${reason}`, "Try again once `sightline index build` has run.");
}

/** The uses of some definitions of one name. Undefined if the index lacks one of them. */
export function usesOf(call: Call, definitions: readonly Located[]): Promise<Edge[] | undefined> {
  return withWholeIndex(call, (index) => {
    const targets = definitions.flatMap(({ outline, unit }) => index.targetOf(outline.file.path, unit.handle) ?? []);
    return targets.length === definitions.length ? index.edges.into(targets) : undefined;
  });
}

export function listPlaces(places: readonly { path: string; line: number; enclosing?: string }[]): string {
  const all = [
    ...new Set(places.map(({ path, line, enclosing }) => `${path}:${line}${enclosing ? ` in ${enclosing}` : ""}`)),
  ];
  return all.slice(0, LISTED).join(", ") + (all.length > LISTED ? ` and ${all.length - LISTED} more` : "");
}

export const listUses = (uses: readonly NameUse[]): string =>
  listPlaces(uses.map(({ file, line }) => ({ path: file.path, line })));
