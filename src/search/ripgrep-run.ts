// One run of ripgrep.
import { SightlineError } from "../model/errors.js";
import { isWithin } from "../workspace/within.js";
import type { Workspace } from "../workspace/workspace.js";
import { runProgram } from "./program.js";
import { type Folder, isInCheckout } from "./scope.js";

const NUL = 0;
const UNREADABLE = /^rg: (.+?): .*\(os error \d+\)$/;
export const VERSION_CONTROL = [".git", ".hg", ".jj", ".svn"];

/** Gets a file's real path, and what ripgrep printed after it. */
export type OnFile = (absolute: string, rest: Buffer) => void;

export interface RipgrepRun {
  options: readonly string[];
  paths: readonly string[];
  input?: string;
  signal?: AbortSignal;
}

/** Gives the paths that ripgrep could not read. */
export async function runRipgrep({ fence }: Workspace, run: RipgrepRun, onFile: OnFile): Promise<string[]> {
  const { options, paths, input, signal } = run;
  const { rgPath } = await import("@vscode/ripgrep");
  const isListing = options.includes("--files");
  const [unreadable, complaints]: [string[], string[]] = [[], []];
  const args = ["--no-config", "--no-ignore-messages", "--null", "--with-filename", ...options, "--", ...paths];
  const code = await runProgram(rgPath, args, {
    // The globs of the `ignore` setting start from here.
    cwd: fence.roots.find((root) => paths.some((each) => isWithin(root, each))) ?? fence.root,
    signal,
    input,
    separator: isListing ? NUL : undefined,
    onRecord: isListing ? (record) => onFile(record.toString(), record.subarray(0, 0)) : pathAndRest(onFile),
    onErrorLine(line) {
      const file = UNREADABLE.exec(line)?.[1];
      if (file) unreadable.push(file);
      else complaints.push(line);
    },
  });
  // 1 means no match, and 2 also comes with a whole search in which one file was unreadable.
  if (code > 1 && complaints.length > 0) throw failure(complaints);
  return unreadable;
}

/** The options that choose the files below a folder. */
export function folderOptions({ absolute, obeysIgnoreFiles, ignoreGlobs }: Folder): string[] {
  const spellings = new Set(ignoreGlobs.flatMap((glob) => [glob.normalize("NFC"), glob.normalize("NFD")]));
  return [
    "--hidden",
    ...[...VERSION_CONTROL, ...spellings].map((glob) => `--glob=!${glob.replace(/^\.\//, "/")}`),
    ...(obeysIgnoreFiles ? [] : ["--no-ignore"]),
    // Inside a checkout this option would also bring in the ignore files above it.
    ...(isInCheckout(absolute) ? [] : ["--no-require-git"]),
  ];
}

/** Splits each output line at the NUL after its path. A line with none is the start of a path that holds a newline. */
function pathAndRest(onFile: OnFile): (record: Buffer) => void {
  let start = "";
  return (record) => {
    const end = record.indexOf(NUL);
    if (end !== -1) onFile(start + record.toString("utf8", 0, end), record.subarray(end + 1));
    start = end === -1 ? `${start}${record}\n` : "";
  };
}

function failure(complaints: string[]): SightlineError {
  const said = complaints.map((line) => line.replace(/^(rg|error): /, ""));
  if (said[0]?.startsWith("error parsing glob")) {
    return new SightlineError("bad-settings", said[0].replace("'!", "'"), 'Correct it in the "ignore" setting.');
  }
  const cause = complaints.find((line) => line.startsWith("error: "))?.slice("error: ".length) ?? said[0];
  const problem = `The pattern is not a regular expression that ripgrep takes: ${cause}`;
  return new SightlineError("bad-argument", problem, "Correct it, or search for it as plain text.");
}
