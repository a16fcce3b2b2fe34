// The result of `trace` as a Mermaid flowchart.
import { remember } from "../../model/collections.js";
import type { Retention } from "../../model/finding.js";
import type { Result } from "../../model/result.js";
import { oneLine } from "../../model/text.js";
import type { TraceResult } from "../../tools/trace/result.js";

type Traced = Result & Partial<Pick<TraceResult, "subject" | "hits">> & { retention?: Retention[] };

/** Whatever Mermaid could take for syntax or markup becomes an entity. */
const escaped = (text: string) =>
  oneLine(text).replace(/[^\p{L}\p{N} ._/:,()-]/gu, (character) => `#${character.codePointAt(0)};`);

/** Arrows run from caller to callee, and from a callback to where it ends up. A dotted one is not sure. */
export function mermaidOf({ subject, hits = [], retention = [], notes }: Traced): string {
  const ids = new Map<string, string>();
  const node = (...rows: string[]) => remember(ids, rows.map(escaped).join("<br>"), () => `n${ids.size}`);
  const arrows = new Set<string>();
  const connect = (from: string, to: string, label: string, isSure: boolean) =>
    arrows.add(`${from} ${isSure ? "-->" : "-.->"}|"${escaped(label)}"| ${to}`);
  if (subject && retention.length === 0) node(subject.handle, subject.path);
  for (const { path, line, enclosing = "top level", target, confidence } of hits) {
    const isSure = confidence === "confirmed" || confidence === "exact";
    connect(
      node(enclosing, path),
      node(target.handle, target.path),
      isSure ? `line ${line}` : `line ${line}, ${confidence}`,
      isSure,
    );
  }
  for (const { from, hops } of retention) {
    let last = node(from);
    for (const { step, path, line, state } of hops) {
      const next = node(step, `${path}:${line}`);
      connect(last, next, state, state === "confirmed");
      last = next;
    }
  }
  const nodes = [...ids].map(([label, id]) => `${id}["${label}"]`);
  const comments = notes.map((note) => `%% ${escaped(note)}`);
  return ["flowchart LR", ...[...nodes, ...arrows, ...comments].map((line) => `  ${line}`)].join("\n");
}
