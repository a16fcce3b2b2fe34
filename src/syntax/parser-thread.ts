import { Worker } from "node:worker_threads";
import type { Language } from "../languages/language.js";
import { messageOf } from "../model/errors.js";
import type { Outcome } from "../model/result.js";
import { packagePath } from "../workspace/package.js";
import type { CompiledLanguage, JobMessage, JobName, JobRequest } from "./jobs.js";

/** Lowering recurses as deep as the source nests, and generated code nests thousands deep. */
const STACK_MB = 128;
/** Loading a language takes about as long as parsing this many characters. */
const LOAD_COST = 30_000;
/** The estimated cost of a job whose input is not a single text. */
const OTHER_COST = 100_000;
const UNCLOCKED_SHARE = 0.1;

export const workerScript = (): string => packagePath("dist", "bundle", "worker.js");

export type JobOutcome<T> = Outcome<T> & { overran?: boolean };

export interface Job {
  job: JobName;
  input: unknown;
  language: Language;
  needed: CompiledLanguage[];
}

interface Sent {
  cost: number;
  loads: boolean;
  settle: (outcome?: JobOutcome<unknown>) => void;
}

/** One worker and its queue of jobs. A job that fails or times out ends the worker. */
export class ParserThread {
  alive = true;
  private readonly loaded = new Set<string>();
  private readonly worker = new Worker(workerScript(), {
    resourceLimits: { stackSizeMb: STACK_MB },
    // The host's own flags, such as its loaders, are not for this thread.
    execArgv: [],
  });
  private readonly queue: Sent[] = [];
  private backlog = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly limitMs: number) {
    this.worker.on("message", (message: JobMessage) => {
      if ("output" in message) this.finish({ ok: true, value: message.output });
      else this.startClock();
    });
    let cause = "the parser thread ended";
    this.worker.on("error", (error) => {
      this.alive = false;
      cause = `the parser failed (${messageOf(error)})`;
    });
    // An error event can arrive before the answers to earlier jobs. The exit event never does.
    this.worker.on("exit", () => this.fail(cause));
    this.worker.unref();
  }

  get isIdle(): boolean {
    return this.queue.length === 0;
  }

  /** How much work comes before it could start on a file, in characters. */
  delayFor({ name }: Language): number {
    return this.backlog + (this.loaded.has(name) ? 0 : LOAD_COST);
  }

  /** Resolves to undefined if an earlier job ended the thread. */
  run({ job, input, language, needed }: Job): Promise<JobOutcome<unknown> | undefined> {
    const load = needed.filter((each) => !this.loaded.has(each.language.name));
    for (const each of load) this.loaded.add(each.language.name);
    const cost = (typeof input === "string" ? input.length : OTHER_COST) + load.length * LOAD_COST;
    this.backlog += cost;
    this.worker.postMessage({ job, input, language: language.name, load } satisfies JobRequest);
    return new Promise((settle) => {
      if (this.queue.push({ cost, loads: load.length > 0, settle }) === 1) this.turnToNext();
    });
  }

  async end(): Promise<void> {
    this.alive = false;
    await this.worker.terminate();
  }

  private turnToNext(): void {
    const [next] = this.queue;
    if (!next) return void this.worker.unref();
    this.worker.ref();
    if (!next.loads) this.startClock();
  }

  /** A job times out only after that much CPU time too, so that a busy machine does not fail it. */
  private startClock(): void {
    const [job] = this.queue;
    if (!job) return;
    // Reading the CPU clock is slow, so that waits until the job has run for a while. Most are done by then.
    const unclockedMs = this.limitMs * UNCLOCKED_SHARE;
    let before: NodeJS.CpuUsage | undefined;
    const check = () => {
      if (this.queue[0] !== job) return;
      before ??= process.cpuUsage();
      const { user, system } = process.cpuUsage(before);
      const left = this.limitMs - unclockedMs - (user + system) / 1000;
      if (left > 0) checkAfter(left);
      else this.fail(`parsing took over ${this.limitMs} ms (limits.parseMs)`, true);
    };
    // `setImmediate` lets an answer that arrived while the main thread was busy be handled first.
    const checkAfter = (ms: number) => {
      this.timer = setTimeout(() => setImmediate(check), ms);
    };
    checkAfter(unclockedMs);
  }

  private fail(reason: string, overran = false): void {
    void this.end();
    const unstarted = this.queue.splice(1);
    this.finish({ ok: false, reason, overran });
    for (const { settle } of unstarted) settle();
  }

  private finish(outcome: JobOutcome<unknown>): void {
    clearTimeout(this.timer);
    const done = this.queue.shift();
    this.backlog -= done?.cost ?? 0;
    if (this.alive) this.turnToNext();
    done?.settle(outcome);
  }
}
