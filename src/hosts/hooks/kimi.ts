import { linesOnDisk } from "../../guard/ledger/files.js";
import type { Dialect } from "./event.js";

/** Kimi Code's limits: what a hook sees of a result, what the model sees of one, and one read. */
const HOOK_CHARACTERS = 2000;
const RESULT_CHARACTERS = 50_000;
const READ = { lines: 1000, lineCharacters: 2000 };
/** The start of a result that was saved to a file, of which the model sees only a preview. */
const SAVED_RESULT = "Tool output exceeded";

export const dialect: Dialect = {
  outputOf({ tool_output: text = "" }) {
    const goesOn = text.length >= HOOK_CHARACTERS && !text.startsWith(SAVED_RESULT);
    return { text, deliveredAtMost: goesOn ? RESULT_CHARACTERS : undefined };
  },

  linesRead({ tool_input: input, tool_output: output }, file) {
    if (output?.startsWith(SAVED_RESULT)) return undefined;
    const { line_offset: offset = 1, n_lines: wanted = READ.lines } = input ?? {};
    const all = linesOnDisk(file);
    const line = offset < 0 ? Math.max(1, all.length + offset + 1) : offset;
    const lines = all.slice(line - 1, line - 1 + Math.min(wanted, READ.lines));
    return { line, lines: lines.map((text) => text.slice(0, READ.lineCharacters)) };
  },

  read: ({ absolute }, offset, limit) =>
    `Read ${JSON.stringify({ path: absolute, line_offset: offset, n_lines: limit })}`,
};
