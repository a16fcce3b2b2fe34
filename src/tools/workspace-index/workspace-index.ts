import type { Call } from "../../engine/call.js";
import { bytesOf } from "../../index/location.js";
import type { SkippedFile, Totals } from "../../index/reader.js";
import { someOf } from "../../index/view.js";
import type { RunningServer } from "../../lsp/pool.js";
import { groupBy } from "../../model/collections.js";
import { type Outcome, type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import { type Answer, type ArgumentsOf, type Tool, unavailable } from "../tool.js";
import { indexStatistics, type StatisticsResult } from "./statistics.js";

const parameters = {
  type: "object",
  properties: { action: { type: "string", enum: ["status", "build", "stats", "delete"] } },
  required: ["action"],
  additionalProperties: false,
} as const;

export interface IndexStatus extends Result, Partial<Totals> {
  /** `behind`: files have changed since the index was last used, or it is still being built. */
  state: "absent" | "behind" | "ready";
  /** Files that it has yet to read. */
  pending?: number;
  skipped?: SkippedFile[];
  /** Absent where it is kept in memory. */
  location?: string;
  bytes?: number;
  watching: boolean;
  servers: RunningServer[];
}

export const workspaceIndex: Tool<ArgumentsOf<typeof parameters>, IndexStatus | StatisticsResult | Result> = {
  name: "workspace_index",
  description: "The index behind symbol_search and trace. It builds itself; build waits until it is complete.",
  parameters,
  async run({ action }, call) {
    const { index } = call.engine;
    if (action === "delete") await index.delete();
    if (action === "delete" || (action === "status" && !index.exists)) {
      const result: IndexStatus = {
        ...resultWith([]),
        state: "absent",
        watching: false,
        servers: call.engine.servers.running(),
      };
      const heading = action === "delete" ? "index deleted" : "no index yet; the first search builds it";
      return { result, render: () => [heading, serversLine(result)].join("\n") };
    }
    const found = await ask(action, call);
    return found.ok ? found.value : unavailable(found.reason);
  },
};

function ask(action: "status" | "build" | "stats", call: Call): Promise<Outcome<Answer>> {
  if (action === "stats") return withIndex(call, {}, indexStatistics);
  if (action === "status") return withIndex(call, { patience: "glance" }, statusOf);
  return withIndex({ ...call, signal: call.cancelled }, { patience: "build" }, statusOf);
}

function statusOf({ call, view }: Indexed): Answer<IndexStatus> {
  const { index, servers } = call.engine;
  const totals = view.store.totals();
  const result: IndexStatus = {
    ...resultWith(view.gaps, [...view.remarks, ...view.listingRemarks]),
    state: view.behind > 0 ? "behind" : "ready",
    ...totals,
    pending: view.behind,
    skipped: view.store.skipped("generated", "minified", "binary", "failed"),
    location: index.file,
    bytes: index.file === undefined ? undefined : bytesOf(index.file),
    watching: view.isWatching,
    servers: servers.running(),
  };
  return { result, render: () => render(result, totals) };
}

function render(status: IndexStatus, totals: Totals): string {
  const { state, skipped = [], location, bytes = 0, watching } = status;
  const { files, lines, definitions, callbacks, imports, callSites, filesWithErrors, languages } = totals;
  const contents = [
    count(definitions, "definition"),
    count(callbacks, "callback"),
    count(imports, "import"),
    count(callSites, "call site"),
  ];
  const byLanguage = Object.entries(languages).map(([language, amount]) => `${language} ${amount}`);
  return [
    `index ${state}: ${count(files, "file")}, ${count(lines, "line")}${files > 0 ? ` (${byLanguage.join(", ")})` : ""}`,
    contents.join(", "),
    ...(filesWithErrors > 0
      ? [`${count(filesWithErrors, "file")} with syntax errors, indexed as far as they parse`]
      : []),
    ...[...groupBy(skipped, (file) => file.skipped)].map(
      ([reason, some]) => `skipped ${count(some.length, `${reason} file`)}: ${someOf(some.map(({ path }) => path))}`,
    ),
    ...(location ? [`stored in ${location} (${(bytes / 1e6).toFixed(1)} MB)`] : []),
    `watcher: ${watching ? "on" : "off"}`,
    serversLine(status),
  ].join("\n");
}

function serversLine({ servers }: IndexStatus): string {
  return `language servers: ${servers.map(({ id, state }) => `${id} ${state}`).join(", ") || "none running"}`;
}
