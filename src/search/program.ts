import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import type { Readable } from "node:stream";
import { messageOf, SightlineError } from "../model/errors.js";

const NEWLINE = 0x0a;
/** Windows takes command lines of at most 32,767 characters. */
const BATCH_CHARACTERS = 24_000;

export interface Run {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  /** Ends the program. The run then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Written to its standard input. */
  input?: string;
  /** The byte that ends a record of its output; a newline unless given. */
  separator?: number;
  /** Gets each record as it arrives, so that no output is held. A throw ends the program and fails the run. */
  onRecord(record: Buffer): void;
  onErrorLine(line: string): void;
}

/** Runs a program with no shell and gives its exit code. However the run ends, the program has ended first. */
export async function runProgram(command: string, args: readonly string[], run: Run): Promise<number> {
  const { cwd, signal, input, separator = NEWLINE } = run;
  const name = path.basename(command);
  signal?.throwIfAborted();
  // On Windows Node refuses to start a `.cmd` shim by itself.
  const start = /\.(cmd|bat)$/i.test(command) ? (await import("cross-spawn")).default.spawn : spawn;
  const child = start(command, args, { cwd, env: run.env, windowsHide: true });
  const closed = new Promise<number | null>((resolve) => child.on("close", resolve));
  const kill = () => child.kill("SIGKILL");
  signal?.addEventListener("abort", kill);
  try {
    await once(child, "spawn").catch((error) => {
      throw new SightlineError("unavailable", `${name} did not start (${messageOf(error)})`, "Reinstall Sightline.");
    });
    // A program may exit without reading its input. Its exit code says whether that was a failure.
    child.stdin.on("error", () => {}).end(input);
    const [code] = await Promise.all([
      closed,
      readRecords(child.stdout, separator, run.onRecord),
      readRecords(child.stderr, NEWLINE, (line) => run.onErrorLine(line.toString().trimEnd())),
    ]);
    signal?.throwIfAborted();
    if (code === null)
      throw new SightlineError("unavailable", `${name} was ended by ${child.signalCode}`, "Try again.");
    return code;
  } finally {
    signal?.removeEventListener("abort", kill);
    if (child.pid !== undefined) kill();
    await closed;
  }
}

async function readRecords(stream: Readable, separator: number, onRecord: (record: Buffer) => void): Promise<void> {
  const unfinished: Buffer[] = [];
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(separator); end !== -1; end = chunk.indexOf(separator, start)) {
      const tail = chunk.subarray(start, end);
      onRecord(unfinished.length === 0 ? tail : Buffer.concat([...unfinished.splice(0), tail]));
      start = end + 1;
    }
    if (start < chunk.length) unfinished.push(chunk.subarray(start));
  }
  if (unfinished.length > 0) onRecord(Buffer.concat(unfinished));
}

/** Splits arguments into runs that fit on a command line. */
export function* inBatches(args: Iterable<string>): Generator<string[]> {
  let batch: string[] = [];
  let characters = 0;
  for (const argument of args) {
    if (batch.length > 0 && characters + argument.length > BATCH_CHARACTERS) {
      yield batch;
      batch = [];
      characters = 0;
    }
    batch.push(argument);
    characters += argument.length + 3;
  }
  if (batch.length > 0) yield batch;
}
