import { availableParallelism } from "node:os";
import type { Language } from "../languages/language.js";
import { remember } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { CompiledLanguage, JobInput, JobName, JobOutput } from "./jobs.js";
import { type JobOutcome, ParserThread } from "./parser-thread.js";
import { compileGrammar } from "./wasm.js";

export type Priority = "foreground" | "background";

/** Parser threads that start on demand. A waiting foreground job always goes first. */
export class ParserPool {
  readonly size: number;
  private readonly modules = new Map<string, Outcome<WebAssembly.Module>>();
  private readonly threads = new Set<ParserThread>();
  private readonly busy = new Set<ParserThread>();
  private readonly waiting: Record<Priority, (() => void)[]> = { foreground: [], background: [] };
  private running = 0;
  private disposed = false;

  constructor(private readonly limits: Limits) {
    this.size = Math.min(limits.parserWorkers, availableParallelism());
  }

  async run<Name extends JobName>(
    job: Name,
    language: Language,
    input: JobInput<Name>,
    priority: Priority = "foreground",
  ): Promise<JobOutcome<JobOutput<Name>>> {
    if (this.running < this.size) this.running++;
    else await new Promise<void>((resume) => this.waiting[priority].push(resume));
    try {
      return (await this.runNow(job, language, input)) as JobOutcome<JobOutput<Name>>;
    } finally {
      // The turn is handed over directly, so that a newcomer cannot take it first.
      const next = this.waiting.foreground.shift() ?? this.waiting.background.shift();
      if (next) next();
      else this.running--;
    }
  }

  /** Ends the threads that have no job. A later job starts another. */
  releaseIdle(): void {
    void Promise.allSettled([...this.threads].map((thread) => this.busy.has(thread) || thread.end()));
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all([...this.threads].map((thread) => thread.end()));
  }

  private async runNow(job: JobName, language: Language, input: unknown): Promise<JobOutcome<unknown>> {
    if (this.disposed) return { ok: false, reason: "Sightline is shutting down" };
    // A new thread boots while the grammar compiles.
    const thread = this.idleThread(language);
    const needed: CompiledLanguage[] = [];
    for (const each of [...language.guests, language]) {
      const wasm = remember(this.modules, each.name, () => compileGrammar(each));
      if (!wasm.ok) return wasm;
      needed.push({ language: each, wasm: wasm.value });
    }
    this.busy.add(thread);
    const outcome = await thread.run(job, input, language, needed);
    this.busy.delete(thread);
    return outcome;
  }

  private idleThread(language: Language): ParserThread {
    for (const thread of this.threads) if (!thread.alive) this.threads.delete(thread);
    const idle = [...this.threads].filter((thread) => !this.busy.has(thread));
    const thread = idle.find((each) => each.has(language)) ?? idle[0] ?? new ParserThread(this.limits.parseMs);
    this.threads.add(thread);
    return thread;
  }
}
