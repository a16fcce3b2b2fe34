// Works out which lines `cat`, `sed -n` and similar commands print.
import { linesOnDisk, resolveFrom } from "./files.js";
import type { Pipeline } from "./shell-words.js";

export interface FileLine {
  file: string;
  line: number;
  text: string;
}

/** One command of a pipeline. Without files, it filters its standard input. */
interface Reader {
  files: string[];
  choose(lines: FileLine[]): FileLine[];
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
  // A pattern without a range is a search, which does not count as a read.
  if (to === undefined && from.startsWith("/")) return [];
  const first = lineAt(lines, from, 0);
  return lines.slice(first - 1, to === undefined ? first : lineAt(lines, to, first));
}

/** The line that a sed address selects. A pattern is treated as plain text, apart from `^` and `$`. */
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
  [
    "tail",
    counted((lines, count) => lines.slice(count.startsWith("+") ? Number(count) - 1 : -Math.abs(Number(count)))),
  ],
]);

/** Empty if any command of the pipeline is not a known reader. */
export function printedBy(pipeline: Pipeline, cwd: string): FileLine[] {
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
