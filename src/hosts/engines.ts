import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { CallOptions, Progress } from "../engine/call.js";
import { Engine } from "../engine/engine.js";
import { Lifetime } from "../engine/lifetime.js";
import { itemAt } from "../model/collections.js";
import { callTool, type Reply } from "../tools/registry.js";
import { realRoot } from "../workspace/root.js";
import { loadSettings, type Settings } from "../workspace/settings.js";

const PROGRESS_EVERY_MS = 100;

/** The engines of one process: one for each set of roots, shared by every client and session. */
export class Engines {
  private readonly open = new Map<string, { engine: Engine; basis: unknown }>();
  private readonly pending = new Set<Promise<unknown>>();
  private readonly lifetime = new Lifetime();

  /** @param options `ownsProcess`: the process is Sightline's own, and not pi's or another program's. */
  constructor(private readonly options = { ownsProcess: false }) {}

  /** An engine is replaced once its settings change, so that a raised limit holds from the next call on. */
  engineFor(roots: readonly string[], lenient = false): Engine {
    this.lifetime.throwIfEnded();
    const real = roots.map(realRoot);
    const key = real.join("\0");
    const known = this.open.get(key);
    const problems: string[] = [];
    const settings = loadSettings(itemAt(real, 0), lenient ? (problem) => problems.push(problem) : undefined);
    const basis = [settings, problems, grammarStamps(settings)];
    if (known && isDeepStrictEqual(known.basis, basis)) return known.engine;
    const engine = new Engine({ roots: real, lenient, isEmbedded: !this.options.ownsProcess });
    this.open.set(key, { engine, basis });
    if (known) this.track(known.engine.dispose());
    return engine;
  }

  async call(roots: readonly string[], tool: string, args: unknown, options: CallOptions = {}): Promise<Reply> {
    const onProgress = options.onProgress && throttled(options.onProgress);
    return this.lifetime.run(options.signal, (signal) =>
      this.track(callTool(this.engineFor(roots), tool, args, { ...options, signal, onProgress })),
    );
  }

  /** Cancels the calls that are under way, and ends every thread and process. */
  async dispose(): Promise<void> {
    this.lifetime.end(new Error("Sightline is shutting down"));
    const engines = [...this.open.values()];
    this.open.clear();
    await Promise.all([Promise.allSettled(this.pending), ...engines.map(({ engine }) => engine.dispose())]);
  }

  private track<T>(work: Promise<T>): Promise<T> {
    const forget = () => this.pending.delete(work);
    this.pending.add(work);
    work.then(forget, forget);
    return work;
  }
}

/** An engine reads the user's grammars and queries once, so it must be replaced when they change. */
function grammarStamps({ grammars = {} }: Settings): unknown[] {
  const statOf = (file: string) => statSync(file, { throwIfNoEntry: false });
  return Object.values(grammars).flatMap(({ wasm, queries }) => {
    const names = statOf(queries)?.isDirectory() ? readdirSync(queries) : [];
    return [wasm, ...names.map((name) => path.join(queries, name))].map((file) => [file, statOf(file)?.ctimeMs]);
  });
}

/** Tools report progress for each file. This passes on each phase's start and end, and few updates between. */
function throttled(report: (progress: Progress) => void): (progress: Progress) => void {
  let last = { message: "", at: 0 };
  return (progress) => {
    const { message, done, total } = progress;
    const at = performance.now();
    if (message === last.message && done !== total && at - last.at < PROGRESS_EVERY_MS) return;
    last = { message, at };
    report(progress);
  };
}
