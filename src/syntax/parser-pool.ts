import { availableParallelism } from "node:os";
import type { Language } from "../languages/language.js";
import { remember } from "../model/collections.js";
import type { Outcome } from "../model/result.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { CompiledLanguage, JobInput, JobName, JobOutput } from "./jobs.js";
import { type JobOutcome, ParserThread } from "./parser-thread.js";
import { compileGrammar } from "./wasm.js";

export type Priority = "foreground" | "background";

export type Parsers = Pick<ParserPool, "size" | "run" | "releaseIdle" | "dispose">;

export const SHUTTING_DOWN = { ok: false, reason: "Sightline is shutting down" } as const;
export const poolSizeFor = ({ parserWorkers }: Limits): number => Math.min(parserWorkers, availableParallelism());

/** Parser threads that start on demand. A foreground job queues at the least busy one; a background job waits for an idle one. */
export class ParserPool {
  readonly size: number;
  private readonly modules = new Map<string, Outcome<WebAssembly.Module>>();
  private started: ParserThread[] = [];
  private readonly waiting: (() => void)[] = [];
  private disposed = false;

  constructor(private readonly limits: Limits) {
    this.size = poolSizeFor(limits);
  }

  run<Name extends JobName>(
    job: Name,
    language: Language,
    input: JobInput<Name>,
    priority: Priority = "foreground",
  ): Promise<JobOutcome<JobOutput<Name>>> {
    return new Promise((resolve) => {
      const start = () => resolve(this.runNow(job, language, input) as Promise<JobOutcome<JobOutput<Name>>>);
      if (priority === "foreground" || this.hasRoom) start();
      else this.waiting.push(start);
    });
  }

  /** Ends the threads that have no job. A later job starts another. */
  releaseIdle(): void {
    void Promise.allSettled(this.threads.map((thread) => thread.isIdle && thread.end()));
  }

  async dispose(): Promise<void> {
    this.disposed = true;
    await Promise.all(this.started.map((thread) => thread.end()));
  }

  private get threads(): ParserThread[] {
    return this.started.filter(({ alive }) => alive);
  }

  private get hasRoom(): boolean {
    return this.threads.filter(({ isIdle }) => !isIdle).length < this.size;
  }

  private async runNow(job: JobName, language: Language, input: unknown): Promise<JobOutcome<unknown>> {
    if (this.disposed) return SHUTTING_DOWN;
    // A new thread boots while the grammar compiles.
    const thread = this.soonestFor(language);
    const needed: CompiledLanguage[] = [];
    for (const each of [...language.guests, language]) {
      const wasm = remember(this.modules, each.name, () => compileGrammar(each));
      if (!wasm.ok) return wasm;
      needed.push({ language: each, wasm: wasm.value });
    }
    const outcome = (await thread.run({ job, input, language, needed })) ?? this.runNow(job, language, input);
    while (this.waiting.length > 0 && this.hasRoom) this.waiting.shift()?.();
    return outcome;
  }

  private soonestFor(language: Language): ParserThread {
    const { threads } = this;
    const needsAnother = threads.length < this.size && !threads.some(({ isIdle }) => isIdle);
    const [soonest] = threads.sort((a, b) => a.delayFor(language) - b.delayFor(language));
    return soonest && !needsAnother ? soonest : this.newThread();
  }

  private newThread(): ParserThread {
    const thread = new ParserThread(this.limits.parseMs);
    this.started = [...this.threads, thread];
    return thread;
  }
}
