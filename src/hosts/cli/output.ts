import type { Progress } from "../../engine/call.js";
import { clip, oneLine } from "../../model/text.js";
import type { Reply } from "../../tools/registry.js";
import { printable, progressText } from "../terminal.js";

const ERASE_LINE = "\r\x1b[2K";

/** All output goes through here, since any of it may quote a source file. */
export function print(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined));
}

export function printReply(reply: Reply, format: "text" | "json"): void {
  if (format === "json") printJson(reply.result);
  else print(reply.text());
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
