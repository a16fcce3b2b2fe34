import { recover } from "../change/writer/writer.js";
import { type Call, type CallOptions, withCall } from "../engine/call.js";
import type { Engine } from "../engine/engine.js";
import { messageOf, SightlineError } from "../model/errors.js";
import { type Result, resultWith } from "../model/result.js";
import { analyzeComplexity } from "./analyze-complexity.js";
import { checkedArguments } from "./call-arguments.js";
import { editSymbol } from "./change/edit-symbol.js";
import { refactor } from "./change/refactor.js";
import { findTool } from "./choice.js";
import { withExpandedPaths } from "./common/glob-paths.js";
import { diagnostics } from "./diagnostics/index.js";
import { explore } from "./explore/explore.js";
import { impact } from "./impact/impact.js";
import { lspNavigation } from "./lsp-navigation/index.js";
import { withPathSuggestions } from "./missing-path.js";
import { moduleReport } from "./module-report/module-report.js";
import { readEnclosing } from "./read-enclosing.js";
import { readSymbol } from "./read-symbol.js";
import { astGrepDump } from "./structural/ast-grep-dump.js";
import { astGrepOutline } from "./structural/ast-grep-outline.js";
import { astGrepSearch } from "./structural/ast-grep-search.js";
import { astSearch } from "./structural/ast-search.js";
import { getNodeTypes } from "./structural/get-node-types.js";
import { listPresets } from "./structural/list-presets.js";
import { symbolSearch } from "./symbol-search.js";
import { textSearch } from "./text-search.js";
import type { Answer, Tool } from "./tool.js";
import { trace } from "./trace/trace.js";
import { workspaceIndex } from "./workspace-index/workspace-index.js";

/** In the order in which hosts list them. */
export const TOOLS: readonly Tool[] = [
  // The core: explore, outline, read, search.
  explore,
  moduleReport,
  readSymbol,
  readEnclosing,
  textSearch,
  symbolSearch,
  trace,
  lspNavigation,
  diagnostics,
  impact,
  // Structural search.
  astGrepSearch,
  astGrepOutline,
  astGrepDump,
  astSearch,
  getNodeTypes,
  listPresets,
  analyzeComplexity,
  workspaceIndex,
  // Tools that write.
  editSymbol,
  refactor,
];

/** What a host returns to its caller. */
export interface Reply {
  result: Result;
  text(): string;
}

/** The entry point for every host. A bad call rejects with a `SightlineError`. */
export async function callTool(engine: Engine, name: string, args: unknown, options: CallOptions = {}): Promise<Reply> {
  const tool = findTool(TOOLS, name);
  const checked = checkedArguments(tool, args);
  const run = () => withCall(engine, options, (call) => afterRecovery(call, () => runInTime(tool, checked, call)));
  const { result, render } = await (tool.writes ? enqueueChange(engine, run) : run());
  const label = result.status === "complete" ? "note" : result.status;
  const notes = result.notes.map((note, index) => `${index === 0 ? label : "note"}: ${note}`);
  return { result, text: () => [render(), ...notes].filter(Boolean).join("\n") };
}

const lastChanges = new WeakMap<Engine, Promise<unknown>>();

/** Queues changes. Hosts send calls in parallel, and a plan made before the previous write would be stale. */
function enqueueChange<T>(engine: Engine, change: () => Promise<T>): Promise<T> {
  const turn = (lastChanges.get(engine) ?? Promise.resolve()).then(change, change);
  lastChanges.set(engine, turn);
  return turn;
}

/** First rolls back any change that a killed process left half written, and adds a note saying so. */
async function afterRecovery(call: Call, answer: () => Promise<Answer>): Promise<Answer> {
  const notes = await recover(call.engine.workspace.fence, call.cancelled);
  if (notes.length === 0) return answer();
  try {
    const { result, render } = await answer();
    return { result: { ...result, notes: [...result.notes, ...notes] }, render };
  } catch (error) {
    if (!(error instanceof SightlineError)) throw error;
    throw new SightlineError(error.code, error.problem, `${error.mend} Before this call, ${notes.join("; ")}.`);
  }
}

/** Turns a timeout into an empty `partial` result. A cancelled call still rejects. */
async function runInTime(tool: Tool, args: object, call: Call): Promise<Answer> {
  try {
    const answer = await tool.run((await withExpandedPaths(args, call)) as never, call);
    return answer.result.status === "unavailable" ? withEmptyFields(tool, answer) : answer;
  } catch (error) {
    if (!call.signal.aborted || error !== call.signal.reason) throw await withPathSuggestions(error, args, call);
    const gap = `${messageOf(error)}; ask about less, or raise that limit`;
    return withEmptyFields(tool, { result: resultWith([gap]), render: () => "" });
  }
}

function withEmptyFields({ empty }: Tool, { result, render }: Answer): Answer {
  // A copy, since the caller may modify the result.
  return { result: { ...structuredClone(empty), ...result }, render };
}
