import { styleText } from "node:util";
import type { Progress } from "../../engine/call.js";
import { clip, oneLine } from "../../model/text.js";
import type { Reply } from "../../tools/registry.js";
import { layOut, type Style } from "../layout.js";
import { printable, progressText } from "../terminal.js";

const ERASE_LINE = "\r\x1b[2K";

/** `styleText` leaves text plain in a pipe and under NO_COLOR. */
const TERMINAL_STYLE: Style = {
  plain: (text) => text,
  path: (text) => styleText("magenta", text),
  number: (text) => styleText("green", text),
  quiet: (text) => styleText("dim", text),
  warning: (text) => styleText("yellow", text),
  source: (lines) => lines,
  wholePlaces: true,
};

/** Output may quote source files, so control characters are always escaped. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

/** A terminal gets the text laid out for a person. A pipe gets what a model gets, unless it asks for `wholePlaces`. */
export function printReply(reply: Reply, format: "text" | "json", { wholePlaces = false } = {}): void {
  if (format === "json") printJson(reply.result);
  else if (!process.stdout.isTTY && !wholePlaces) print(reply.text());
  else process.stdout.write(`${layOut(reply.text(), reply.result, TERMINAL_STYLE).join("\n")}\n`);
}

/** One line on a terminal that each step of long work overwrites. A pipe or a log gets none. */
export class ProgressLine {
  private shown = false;

  show(progress: Progress): void {
    if (!process.stderr.isTTY || process.env.TERM === "dumb") return;
    const text = printable(oneLine(progressText(progress)));
    process.stderr.write(ERASE_LINE + clip(text, (process.stderr.columns || 80) - 1));
    this.shown = true;
  }

  clear(): void {
    if (this.shown) process.stderr.write(ERASE_LINE);
    this.shown = false;
  }
}
