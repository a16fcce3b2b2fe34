// Compiling a grammar changes V8's flags for the whole process. Inside another program, such as pi, the parser threads
// therefore run in a child process.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import type { Language } from "../languages/language.js";
import { messageOf } from "../model/errors.js";
import { packagePath } from "../workspace/package.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { JobInput, JobName, JobOutput } from "./jobs.js";
import { type Parsers, type Priority, poolSizeFor, SHUTTING_DOWN } from "./parser-pool.js";
import type { JobOutcome } from "./parser-thread.js";

export interface ProcessRequest {
  id: number;
  job: JobName;
  /** The whole description the first time, and only the name after that. */
  language: Language | string;
  input: unknown;
  priority: Priority;
}

export interface ProcessReply {
  id: number;
  outcome: JobOutcome<unknown>;
}

/** A pool of parser threads in a child process, which starts on demand and again if it dies. */
export class ParserProcess implements Parsers {
  readonly size: number;
  private child?: Child;
  private disposed = false;

  constructor(private readonly limits: Limits) {
    this.size = poolSizeFor(limits);
  }

  async run<Name extends JobName>(
    job: Name,
    language: Language,
    input: JobInput<Name>,
    priority: Priority = "foreground",
  ): Promise<JobOutcome<JobOutput<Name>>> {
    if (this.disposed) return SHUTTING_DOWN;
    if (!this.child?.alive) this.child = new Child(this.limits);
    return (await this.child.run({ job, language, input, priority })) as JobOutcome<JobOutput<Name>>;
  }

  /** Does nothing: only a command releases its parsers early, and commands use threads. */
  releaseIdle(): void {}

  async dispose(): Promise<void> {
    this.disposed = true;
    await this.child?.end();
  }
}

class Child {
  alive = true;
  private readonly process: ChildProcess;
  private readonly sent = new Set<string>();
  private readonly pending = new Map<number, (outcome: JobOutcome<unknown>) => void>();
  private lastId = 0;

  constructor(limits: Limits) {
    this.process = fork(packagePath("dist", "bundle", "parser-server.js"), [JSON.stringify(limits)], {
      cwd: packagePath(),
      // The host's own flags and output are not for this process.
      execArgv: [],
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
    this.process.on("message", ({ id, outcome }: ProcessReply) => this.settle(id, outcome));
    this.process.on("error", (error) => this.fail(`the parser process failed (${messageOf(error)})`));
    this.process.on("exit", () => this.fail("the parser process ended"));
  }

  run({ language, ...request }: Omit<ProcessRequest, "id"> & { language: Language }): Promise<JobOutcome<unknown>> {
    const id = ++this.lastId;
    this.holdHost(true);
    this.process.send({ ...request, id, language: this.sent.has(language.name) ? language.name : language });
    this.sent.add(language.name);
    return new Promise((resolve) => this.pending.set(id, resolve));
  }

  async end(): Promise<void> {
    this.process.ref();
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }

  private settle(id: number, outcome: JobOutcome<unknown>): void {
    this.pending.get(id)?.(outcome);
    this.pending.delete(id);
    if (this.pending.size === 0 && !this.process.killed) this.holdHost(false);
  }

  private fail(reason: string): void {
    this.alive = false;
    for (const id of [...this.pending.keys()]) this.settle(id, { ok: false, reason });
  }

  /** An idle parser must not keep its host from ending. */
  private holdHost(holds: boolean): void {
    for (const handle of [this.process, this.process.channel]) handle?.[holds ? "ref" : "unref"]();
  }
}
