import { LRUCache } from "lru-cache";
import type { Outcome } from "../model/result.js";
import type { Limits } from "../workspace/settings-schema.js";
import type { JobOutcome } from "./parser-thread.js";

/** A busy machine can make any parse time out, so each is tried again after this pause. */
const PAUSE_MS = 30_000;
const MOST_KEPT = 1_000;

/** Remembers the jobs that just timed out, so that a call that needs a file several times waits only once. */
export class Overruns {
  private readonly reasons = new LRUCache<string, string>({ max: MOST_KEPT, ttl: PAUSE_MS });

  constructor(private readonly limits: Limits) {}

  has(key: string): boolean {
    return this.reasons.has(this.underLimit(key));
  }

  /** Runs a job unless it just timed out. The first key is the job's, and the others are of jobs that it includes. */
  async unlessKnown<T>(keys: [string, ...string[]], job: () => Promise<JobOutcome<T>>): Promise<Outcome<T>> {
    const reason = keys.map((key) => this.reasons.get(this.underLimit(key))).find(Boolean);
    if (reason) return { ok: false, reason };
    const own = this.underLimit(keys[0]);
    const outcome = await job();
    if (!outcome.ok && outcome.overran) this.reasons.set(own, outcome.reason);
    return outcome;
  }

  private underLimit(key: string): string {
    return `${this.limits.parseMs}:${key}`;
  }
}
