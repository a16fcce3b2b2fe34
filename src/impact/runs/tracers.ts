// How each runtime is made to report the functions that it runs, with nothing installed in the project.
import { copyFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { append, remember } from "../../model/collections.js";
import { packagePath } from "../../workspace/package.js";
import { pathOfUri } from "../../workspace/paths.js";
import type { Invocation } from "../commands.js";

export interface NamedFunction {
  name: string;
  ran: boolean;
}

/**
 * What one run did in a file: the lines at which code started to run, or all its functions in order. Node's runners
 * transform a file before V8 sees it, which moves its lines but keeps its names.
 */
export type FileTrace = { lines: number[] } | { functions: NamedFunction[] };

/** By absolute path, for each file that the run loaded. A file that is loaded again has a trace for each time. */
export type Trace = Map<string, FileTrace[]>;

export interface Tracer {
  /** The command, changed so that it leaves its trace in `output`. */
  instrument(command: Invocation, output: string, root: string): Invocation;
  /** Undefined if a part of the run went untraced. */
  read(output: string, cwd: string): Trace | undefined;
}

const joined = (separator: string, ...parts: (string | undefined)[]) => parts.filter(Boolean).join(separator);

const python: Tracer = {
  instrument(command, output, root) {
    copyFileSync(packagePath("tracers", "sitecustomize.py"), path.join(output, "sitecustomize.py"));
    const env = { PYTHONPATH: joined(path.delimiter, output, process.env.PYTHONPATH), SIGHTLINE_TRACED_ROOT: root };
    return { ...command, env };
  },
  read(output) {
    const log = path.join(output, "calls");
    const calls = existsSync(log) ? readFileSync(log, "utf8").split("\0") : [];
    if (calls.includes("lost")) return undefined;
    const lines = new Map<string, number[]>();
    for (const call of calls) {
      const [, line, file] = /^(\d+) (.*)/s.exec(call) ?? [];
      if (file) append(lines, file, Number(line));
    }
    return byLines(lines);
  },
};

const go: Tracer = {
  instrument: (command, output) => ({
    ...command,
    words: [...command.words, "-count=1", "-coverpkg=./...", `-coverprofile=${path.join(output, "profile")}`],
  }),
  read(output, cwd) {
    const [profile, manifest] = [path.join(output, "profile"), path.join(cwd, "go.mod")];
    if (!existsSync(profile) || !existsSync(manifest)) return undefined;
    const [, module = ""] = /^\s*module\s+"?([^\s"]+)/m.exec(readFileSync(manifest, "utf8")) ?? [];
    const lines = new Map<string, number[]>();
    for (const [, file = "", line, runs] of readFileSync(profile, "utf8").matchAll(/^(.*):(\d+)\.\S+ \d+ (\d+)$/gm)) {
      const started = remember(lines, path.join(cwd, path.posix.relative(module, file)), () => []);
      if (runs !== "0") started.push(Number(line));
    }
    return byLines(lines);
  },
};

interface ScriptCoverage {
  url: string;
  functions: { functionName: string; ranges: { count: number }[] }[];
}

const node: Tracer = {
  instrument(command, output) {
    const preload = command.words.includes("vitest") ? packagePath("tracers", "worker.cjs") : undefined;
    const options = [process.env.NODE_OPTIONS, command.env?.NODE_OPTIONS, preload && `-r ${JSON.stringify(preload)}`];
    // Without the last one, npx would download a runner that is not installed.
    const env = { NODE_V8_COVERAGE: output, NODE_OPTIONS: joined(" ", ...options), npm_config_yes: "false" };
    return { ...command, env };
  },
  read(output) {
    const trace: Trace = new Map();
    for (const name of readdirSync(output)) {
      const { result }: { result: ScriptCoverage[] } = JSON.parse(readFileSync(path.join(output, name), "utf8"));
      for (const { url, functions } of result) {
        const script = url.replace(/\?.*/, "");
        const file = path.isAbsolute(script) ? script : pathOfUri(script);
        const named = functions.map((each) => ({ name: each.functionName, ran: each.ranges[0]?.count !== 0 }));
        if (file) append(trace, file, { functions: named });
      }
    }
    return trace;
  },
};

const byLines = (started: Map<string, number[]>): Trace =>
  new Map([...started].map(([file, lines]) => [file, [{ lines }]]));

/** By the name of a runner. The others run tests in a browser or a runtime that reports nothing. */
export const TRACERS: Readonly<Record<string, Tracer>> = {
  pytest: python,
  go,
  vitest: node,
  jest: node,
  mocha: node,
  "node:test": node,
};
