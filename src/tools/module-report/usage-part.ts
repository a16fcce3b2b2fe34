// What the index adds to a file's report: who uses its symbols, and how far a change can reach.
import type { Call } from "../../engine/call.js";
import { aborted, within } from "../../lsp/waiting.js";
import { groupBy, uniqueBy } from "../../model/collections.js";
import type { Confidence } from "../../model/entry.js";
import type { Outcome } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import type { Outline } from "../../outline/outline.js";
import { usersOfFile } from "../../resolve/file-users.js";
import type { Unit } from "../../syntax/facts.js";

/** The first use of a symbol in one entry of another file. */
export interface Use {
  symbol: string;
  path: string;
  line: number;
  enclosing?: string;
  confidence: Confidence;
}

export interface BlastRadius {
  /** The files that import this one or use its symbols, the project's own code first. */
  direct: string[];
  /** Including the files that import those, transitively. */
  total: number;
  /** How many of them are tests. */
  tests: number;
}

/** Has either `usedBy` and `blastRadius`, or `usersUnknown`. */
export interface Usage {
  usedBy?: Use[];
  blastRadius?: BlastRadius;
  usersUnknown?: string;
}

/** Extra fields on a report's entries. */
export interface Measures {
  complexity?: number;
  /** How many different things it calls. */
  fanOut?: number;
  /** How many other files use it. */
  users?: number;
}

export interface UsagePart {
  usage: Usage;
  remarks: string[];
  measuresOf(unit: Unit): Measures;
  /** Extra ranking points. */
  bonusOf(unit: Unit): number;
}

/** Values up to these earn no ranking bonus. */
const PLAIN = { complexity: 4, fanOut: 6 };

export async function usagePart(call: Call, outline: Outline): Promise<UsagePart> {
  const found = await withIndex(call, { patience: "none" }, (index) => usageOf(index, outline));
  const known = found.ok ? found.value : found;
  const { remarks = [], ...usage } = known.ok ? known.value : { usersUnknown: known.reason };
  const uses = groupBy(known.ok ? known.value.usedBy : [], ({ symbol }) => symbol);
  const calls = groupBy(outline.facts?.flow.calls ?? [], ({ fn }) => fn);
  const measuresOf = ({ complexity, fn, handle, category }: Unit): Measures => ({
    complexity,
    fanOut: fn === undefined ? undefined : new Set(calls.get(fn)?.map(({ callee }) => callee)).size,
    users: known.ok && category === "symbol" ? new Set(uses.get(handle)?.map(({ path }) => path)).size : undefined,
  });
  const bonusOf = (unit: Unit) => {
    const { complexity = 0, fanOut = 0, users = 0 } = measuresOf(unit);
    const above = (amount: number, plain: number) => Math.log2(Math.max(1, amount / plain));
    return Math.log2(1 + users) + (above(complexity, PLAIN.complexity) + above(fanOut, PLAIN.fanOut)) / 2;
  };
  return { usage, remarks, measuresOf, bonusOf };
}

async function usageOf(
  index: Indexed,
  { file }: Outline,
): Promise<Outcome<Usage & { usedBy: Use[]; remarks: string[] }>> {
  const { view, edges, call } = index;
  if (view.store.file(file.path)?.hash !== file.hash) return { ok: false, reason: "the file is not in the index" };
  const { indexWaitMs } = call.engine.workspace.settings.limits;
  const graph = await within(indexWaitMs, undefined, (late) => Promise.race([index.importGraph(), aborted(late)]));
  if (!graph) return { ok: false, reason: "the project's imports are still being resolved" };
  const users = await graph.usersOf(file.path, () => usersOfFile(edges, graph, file.path));
  const { files } = edges.resolver;
  const uses = users.edges.map(({ target, path, line, enclosing, confidence }) => {
    return { symbol: files.unitOf(target)?.handle ?? "", path, line, enclosing, confidence };
  });
  const isTest = (path: string) => view.roles.roleOf(path) === "test";
  const direct = [...new Set([...graph.importersOf(file.path), ...uses.map(({ path }) => path)])];
  const all = graph.ringsAround(file.path, direct).flat();
  return {
    ok: true,
    value: {
      usedBy: uniqueBy(uses, ({ symbol, path, enclosing }) => [symbol, path, enclosing].join("\0")),
      blastRadius: {
        direct: direct.sort((a, b) => Number(isTest(a)) - Number(isTest(b)) || (a < b ? -1 : 1)),
        total: all.length,
        tests: all.filter(isTest).length,
      },
      remarks:
        users.unread > 0 ? [`${count(users.unread, "more file")} may use it; trace a symbol for all its users`] : [],
    },
  };
}
