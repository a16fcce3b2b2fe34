/** When to reach for a tool, in the order of the workflow: explore, search, outline, read. `$` stands for its name. */
const GUIDANCE: Readonly<Record<string, string>> = {
  explore: "Start with $: give it the question, bug report or stack trace, and it returns the source that answers it.",
  symbol_search: "To only locate code by a name, a route or a few words, use $.",
  text_search: "Use $ instead of grep: each hit names the function or callback around it.",
  module_report: "Before reading a long file, outline it with $; pass the problem as `focus`.",
  read_symbol:
    "Read one function or callback with $, by any name or handle that was printed, instead of the whole file.",
  read_enclosing: "For a line from a stack trace or a search hit, $ reads just the unit around it.",
  trace: "Use $ for callers, callees and where a callback ends up, and before changing a signature.",
  impact: "After editing, call $ for the callers that broke and the tests to run.",
  edit_symbol: "Change a function or callback by its handle with $, several in one call; it reports new type errors.",
  refactor: "Rename a symbol, or move a file or declaration, with $ instead of editing each use.",
};

/** The line of usage for a tool, under the name that the host serves it by. */
export function guidanceFor(tool: string, servedAs = tool): string[] {
  const line = GUIDANCE[tool];
  return line ? [line.replace("$", servedAs)] : [];
}

export function guidanceForAll(tools: readonly string[]): string[] {
  return Object.keys(GUIDANCE).flatMap((tool) => (tools.includes(tool) ? guidanceFor(tool) : []));
}

/** No tool uses the network. */
export function annotationsOf({ writes = false }: { writes?: boolean }) {
  return { readOnlyHint: !writes, destructiveHint: writes, idempotentHint: !writes, openWorldHint: false };
}
