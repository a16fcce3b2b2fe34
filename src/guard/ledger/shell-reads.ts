// The lines that `cat`, `sed -n` and their like delivered. A pipeline with any other command in it earns nothing.
import { fs } from "../../workspace/builtins.js";
import { linesOnDisk, resolveFrom } from "./files.js";
import type { Ledger } from "./ledger.js";
import { type Pipeline, pipelinesOf } from "./shell-words.js";

const LINE_NUMBER = /^ *(\d+\t| {6}$)/gm;

interface FileLine {
  file: string;
  line: number;
  text: string;
}

/** One command of a pipeline. Without files, it chooses among the lines that come down the pipe. */
interface Reader {
  files: string[];
  choose(lines: FileLine[]): FileLine[];
}

export interface ShellRun {
  command: string;
  cwd: string;
  output: string;
  /** Where `output` is only the start of what the model got: the most characters that it can have got. */
  deliveredAtMost?: number;
}

const isOption = (word: string) => word.startsWith("-");

function whole(args: string[]): Reader {
  return { files: args.filter((word) => !isOption(word)), choose: (lines) => lines };
}

/** `head` and `tail`. `choose` gets the count as it was written. */
function counted(choose: (lines: FileLine[], count: string) => FileLine[]) {
  return (args: string[]): Reader | undefined => {
    const words = args[0] === "-n" ? [`-n${args[1]}`, ...args.slice(2)] : args;
    const [option = "-10", ...others] = words.filter(isOption);
    const count = /^(?:-n|--lines=|-)([+-]?\d+)$/.exec(option)?.[1];
    if (count === undefined || others.length > 0) return undefined;
    return { files: whole(words).files, choose: (lines) => choose(lines, count) };
  };
}

function sed(args: string[]): Reader | undefined {
  const options = args.filter(isOption);
  if (!options.some((option) => /^-ne?$/.test(option)) || options.some((option) => !/^-[neE]+$/.test(option))) {
    return undefined;
  }
  const words = whole(args).files;
  const scripts = words.splice(0, Math.max(1, options.filter((option) => option.endsWith("e")).length));
  const commands = scripts
    .flatMap((script) => script.match(/(?:\/[^/]*\/|[^;])+/g) ?? [])
    .filter((each) => !/^\s*(\d+q)?$/.test(each));
  const ranges = commands.map((each) => /^\s*(\d+|\$|\/[^/]+\/)(?:,(\+?\d+|\$|\/[^/]+\/))?\s*p\s*$/.exec(each));
  if (!ranges.every((range) => range !== null)) return undefined;
  return { files: words, choose: (lines) => ranges.flatMap(([, from = "", to]) => addressed(lines, from, to)) };
}

function addressed(lines: FileLine[], from: string, to: string | undefined): FileLine[] {
  // A pattern alone prints its matches, which is a search.
  if (to === undefined && from.startsWith("/")) return [];
  const first = lineAt(lines, from, 0);
  return lines.slice(first - 1, to === undefined ? first : lineAt(lines, to, first));
}

/** A pattern is taken as plain text, but for a leading `^`. */
function lineAt(lines: FileLine[], address: string, after: number): number {
  if (address === "$") return lines.length;
  if (!address.startsWith("/")) return Number(address) + (address.startsWith("+") ? after : 0);
  const wanted = address.slice(1, -1).replaceAll("\\", "").replace(/^\^/, "\n").replace(/\$$/, "\n");
  return lines.findIndex(({ text }, index) => index >= after && `\n${text}\n`.includes(wanted)) + 1 || lines.length + 1;
}

function awk([script = "", ...files]: string[]): Reader | undefined {
  const [, first, last] = /^NR[>=]=(\d+)(?:&&|,)NR[<=]=(\d+)(?:\{print\})?$/.exec(script.replace(/\s/g, "")) ?? [];
  return first === undefined ? undefined : { files, choose: (lines) => addressed(lines, first, last) };
}

const READERS: ReadonlyMap<string, (args: string[]) => Reader | undefined> = new Map([
  ["sed", sed],
  ["awk", awk],
  ["cat", whole],
  ["nl", whole],
  ["head", counted((lines, count) => lines.slice(0, Number(count)))],
  ["tail", counted((lines, count) => lines.slice(count.startsWith("+") ? Number(count) - 1 : -Math.abs(+count)))],
]);

function printedBy(pipeline: Pipeline, cwd: string): FileLine[] {
  let lines: FileLine[] = [];
  for (const [name = "", ...args] of pipeline) {
    const reader = READERS.get(name)?.(args);
    if (!reader) return [];
    const inputs = reader.files.map((given) => linesOf(resolveFrom(cwd, given)));
    lines = (inputs.length > 0 ? inputs : [lines]).flatMap(reader.choose);
  }
  return lines;
}

function linesOf(file: string): FileLine[] {
  return linesOnDisk(file).map((text, index) => ({ file, line: index + 1, text }));
}

/** Splits lines into runs that follow each other in one file. */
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

/** The parts of a run that are in the output. A host cuts the start, the middle or the end of a long one. */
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
    // A host may give the folder in which the command ended, and then its `cd` leads nowhere.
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
    // The part that can be seen ends inside these reads, so the rest of them followed.
    if (lastLines && expected.includes(lastLines)) shown += `\n${expected.slice(0, deliveredAtMost)}`;
  }
  for (const part of printed.flatMap((run) => partsIn(shown, run))) {
    if (part[0]) ledger.see(part[0].file, { line: part[0].line, text: textOf(part) });
  }
}
