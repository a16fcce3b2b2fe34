// Records the lines that a shell command read, as far as they appear in its output.
import { fs } from "../../workspace/builtins.js";
import { resolveFrom } from "./files.js";
import type { Ledger } from "./ledger.js";
import { type FileLine, printedBy } from "./shell-readers.js";
import { pipelinesOf } from "./shell-words.js";

const LINE_NUMBER = /^ *(\d+\t| {6}$)/gm;

export interface ShellRun {
  command: string;
  cwd: string;
  output: string;
  /** Set if `output` is only the start of what the model saw: the most characters that it can have seen. */
  deliveredAtMost?: number;
}

/** Splits lines into runs of consecutive lines of one file. */
function runsOf(lines: readonly FileLine[]): FileLine[][] {
  const runs: FileLine[][] = [];
  for (const each of lines) {
    const previous = runs.at(-1)?.at(-1);
    if (previous?.file === each.file && previous.line + 1 === each.line) runs.at(-1)?.push(each);
    else runs.push([each]);
  }
  return runs;
}

const textOf = (lines: readonly FileLine[]) => lines.map(({ text }) => text).join("\n");

/** The parts of a run that appear in the output. Hosts cut the start, middle or end of long output. */
function partsIn(output: string, run: FileLine[]): FileLine[][] {
  const isThere = (lines: FileLine[]) => output.includes(textOf(lines).trim());
  if (isThere(run)) return [run];
  const longest = (take: (count: number) => FileLine[]) => {
    let [found, tooMany] = [0, run.length];
    while (tooMany - found > 1) {
      const count = (found + tooMany) >> 1;
      if (isThere(take(count))) found = count;
      else tooMany = count;
    }
    return take(found);
  };
  return [longest((count) => run.slice(0, count)), longest((count) => run.slice(run.length - count))];
}

export function recordShellReads(ledger: Ledger, { command, cwd, output, deliveredAtMost }: ShellRun): void {
  const printed: FileLine[][] = [];
  let folder = cwd;
  for (const pipeline of pipelinesOf(command)) {
    const [name, target] = pipeline[0] ?? [];
    // A host may report the folder in which the command ended, so the `cd` target may not exist from there.
    if (name === "cd" && target && fs.existsSync(resolveFrom(folder, target))) folder = resolveFrom(folder, target);
    printed.push(...runsOf(printedBy(pipeline, folder)));
  }
  if (printed.length === 0) return;
  const plain = output.replaceAll("\r\n", "\n");
  const unnumbered = /\b(nl|cat +-\w*[nb])\b/.test(command) ? plain.replace(LINE_NUMBER, "") : "";
  let shown = `${plain}\n${unnumbered}`;
  if (deliveredAtMost !== undefined) {
    const expected = textOf(printed.flat());
    const lastLines = (unnumbered || plain).split("\n").slice(-6, -1).join("\n");
    // The visible output ends inside these reads, so assume that the model saw the rest.
    if (lastLines && expected.includes(lastLines)) shown += `\n${expected.slice(0, deliveredAtMost)}`;
  }
  for (const part of printed.flatMap((run) => partsIn(shown, run))) {
    if (part[0]) ledger.see(part[0].file, { line: part[0].line, text: textOf(part) });
  }
}
