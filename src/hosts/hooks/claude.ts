import { linesOnDisk } from "../../guard/ledger/files.js";
import type { Dialect } from "./event.js";

/** How much the model sees of an output that Claude Code saves to a file. */
const PREVIEW_CHARACTERS = 2000;

interface Response {
  file?: { content?: string; startLine?: number; numLines?: number };
  stdout?: string;
  persistedOutputPath?: string;
  content?: unknown;
  text?: string;
}

function textOf(response: unknown): string {
  if (typeof response === "string") return response;
  if (Array.isArray(response)) return response.map(textOf).join("\n");
  const { stdout, persistedOutputPath, content, text }: Response = response ?? {};
  if (stdout !== undefined) return persistedOutputPath ? stdout.slice(0, PREVIEW_CHARACTERS) : stdout;
  return text ?? (content ? textOf(content) : "");
}

const straightened = (text: string) => text.replace(/[‘’]/g, "'").replace(/[“”]/g, '"');

export const dialect: Dialect = {
  sharesCompactionEvent: true,

  outputOf: (event) => ({ text: textOf(event.tool_response) }),

  linesRead(event, file) {
    const { content, startLine, numLines = 0 } = (event.tool_response as Response | undefined)?.file ?? {};
    if (startLine === undefined) return undefined;
    const line = Math.max(1, startLine);
    return { line, lines: content?.split("\n") ?? linesOnDisk(file).slice(line - 1, line - 1 + numLines) };
  },

  // Claude Code matches straight quotes against curly ones, and writes the style that it found.
  loosely(text, oldText, newText) {
    const at = straightened(text).indexOf(straightened(oldText));
    if (at === -1) return [oldText, newText];
    const found = text.slice(at, at + oldText.length);
    const singles = /[‘’]/.test(found) ? newText.replaceAll("'", "’") : newText;
    return [found, /[“”]/.test(found) ? singles.replaceAll('"', "”") : singles];
  },

  read: ({ absolute }, offset, limit) => `Read ${JSON.stringify({ file_path: absolute, offset, limit })}`,
};
