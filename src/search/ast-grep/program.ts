import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { groupBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { clip, count } from "../../model/text.js";
import { endsLinesInCr } from "../line-ends.js";
import { inBatches, runProgram } from "../program.js";

/** What fits on every platform's command line. */
const LONGEST_ARGUMENT = 16_000;
/** The files are already chosen, and reading the ignore files above each one would take longer than its search. */
const NO_IGNORE_FILES = ["dot", "exclude", "global", "parent", "vcs"].map((kind) => `--no-ignore=${kind}`);
const NOT_TAKEN = [
  /entity\|file\|(.+): skipped=(?!emptyFile)/,
  /^ERROR: Cannot extract outline from (.+?): /,
  /^ERROR: (.+): .*\(os error \d+\)$/,
];

/** ast-grep did not accept a pattern, a rule or an option. */
export class Refusal extends SightlineError {
  constructor(readonly reason: string) {
    super("bad-argument", `ast-grep refuses it: ${reason}`, "Correct it and try again.");
  }
}

export interface Invocation {
  /** The subcommand, then its options. */
  args: readonly string[];
  /** Every file is parsed as this, whatever its name. */
  parser: string;
  rule?: object;
  cwd: string;
  signal?: AbortSignal;
}

/** One way of running ast-grep, with a config of its own in place of the project's. */
export class AstGrep {
  /** What it wrote to standard error, where it prints its trees and warnings. */
  readonly log: string[] = [];

  private constructor(
    private readonly invocation: Invocation,
    private readonly ownOptions: readonly string[],
  ) {}

  static async use<T>(invocation: Invocation, work: (astGrep: AstGrep) => Promise<T>): Promise<T> {
    const folder = await mkdtemp(path.join(os.tmpdir(), "sightline-"));
    try {
      const { parser, rule } = invocation;
      const [config, ruleFile] = [path.join(folder, "config.yml"), path.join(folder, "rule.yml")];
      await writeFile(config, JSON.stringify({ ruleDirs: [], languageGlobs: { [parser]: ["*"] } }));
      if (rule) await writeFile(ruleFile, JSON.stringify(rule));
      return await work(new AstGrep(invocation, [`--config=${config}`, ...(rule ? [`--rule=${ruleFile}`] : [])]));
    } finally {
      await rm(folder, { recursive: true, force: true });
    }
  }

  /**
   * Gives the files that it would not take: those that are not UTF-8, have too many lines or cannot be read. So too
   * those whose lines end in CR alone, which it would take for one line.
   */
  async overFiles(files: readonly string[], onRecord: (record: Buffer) => void): Promise<string[]> {
    const notTaken: string[] = [];
    for (const all of inBatches(files)) {
      const byEnding = groupBy(all, (file) => endsLinesInCr(path.resolve(this.invocation.cwd, file)));
      notTaken.push(...(byEnding.get(true) ?? []));
      const batch = byEnding.get(false);
      if (!batch) continue;
      await this.run([...NO_IGNORE_FILES, "--", ...batch], undefined, onRecord, (line) => {
        if (line.includes("entity|") && !line.includes(": skipped=")) return;
        const file = NOT_TAKEN.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
        if (file) notTaken.push(file);
        else this.log.push(line);
      });
    }
    return notTaken;
  }

  overText(text: string, onRecord: (record: Buffer) => void = () => {}): Promise<void> {
    return this.run(["--stdin"], text, onRecord, (line) => this.log.push(line));
  }

  private async run(
    source: readonly string[],
    input: string | undefined,
    onRecord: (record: Buffer) => void,
    onErrorLine: (line: string) => void,
  ): Promise<void> {
    const { args, cwd, signal } = this.invocation;
    const all = [...args, ...this.ownOptions, "--color=never", ...source];
    const code = await runProgram(binaryPath(), all, { cwd, signal, input, onRecord, onErrorLine });
    // Exit code 1 means either no match or a failure, so the log decides.
    const failure = this.log.findIndex((line) => /^error: /i.test(line));
    if (code !== 0 && failure !== -1) throw new Refusal(reasonIn(this.log.slice(failure)));
    if (code > 1) throw new SightlineError("unavailable", `ast-grep failed with code ${code}`, "Try fewer files.");
  }
}

/** An option and its value as one argument, so that a value that begins with a dash stays a value. */
export function option(name: string, value: string): string {
  if (value.includes("\0")) throw new SightlineError("bad-argument", "The text holds a NUL", "Remove it.");
  if (value.length > LONGEST_ARGUMENT) {
    const problem = `The text has ${count(value.length, "character")}, and ast-grep can be given ${LONGEST_ARGUMENT}`;
    throw new SightlineError("bad-argument", problem, "Give a smaller part.");
  }
  return `--${name}=${value}`;
}

function binaryPath(): string {
  const installed: { resolveBinaryPath(): string | null } = createRequire(import.meta.url)(
    "@ast-grep/cli/postinstall.js",
  );
  const binary = installed.resolveBinaryPath();
  if (binary) return binary;
  const problem = `ast-grep is not installed for ${process.platform} ${process.arch}`;
  throw new SightlineError("unavailable", problem, "Reinstall Sightline with its optional dependencies.");
}

/** The innermost cause of an error, without positions: those refer to text that the caller never saw. */
function reasonIn(lines: readonly string[]): string {
  const cause = lines.findLast((line) => /^(╰▻|\s*error:) /i.test(line)) ?? "";
  const reason = cause.replace(/^(╰▻ )?\s*(error: )?(line \d+ column \d+: )?/i, "");
  return clip(reason.replace(/ Please check .*/, "").replace(/\.$/, ""), 300);
}
