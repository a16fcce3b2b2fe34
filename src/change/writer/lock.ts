import { mkdirSync } from "node:fs";
import path from "node:path";
import { StoreFailure } from "../../index/store-failure.js";
import { messageOf, systemCodeOf } from "../../model/errors.js";
import { refusal } from "../plan.js";
import { changesFolder, type Journal } from "./journal.js";

const BUSY = /locked|busy/i;

/**
 * Runs `work` while no other Sightline process writes. It uses an SQLite lock, which the system releases if the holder
 * dies. All roots share it, since they may overlap. `work` is synchronous, so calls in one process cannot interleave.
 */
export async function withWriteLock<T>(journal: Journal, signal: AbortSignal, work: () => T): Promise<T> {
  const { Database } = await import("../../index/database.js");
  const unusable = (error: unknown) =>
    refusal(
      `The journal in ${changesFolder()} cannot be used (${systemCodeOf(error) ?? messageOf(error)})`,
      "Make that folder writable, or set SIGHTLINE_CACHE_DIR to another.",
    );
  try {
    // Private, because it holds copies of the user's code.
    mkdirSync(journal.folder, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unusable(error);
  }
  for (;;) {
    signal.throwIfAborted();
    let database: InstanceType<typeof Database> | undefined;
    let done: { value: T } | undefined;
    try {
      database = new Database(path.join(changesFolder(), "lock"));
      database.transaction(() => {
        done = { value: work() };
      });
    } catch (error) {
      if (!(error instanceof StoreFailure)) throw error;
      // Once the work is done, a failure to end the empty transaction does not matter.
      if (!done && !BUSY.test(error.message)) throw unusable(error);
    } finally {
      database?.close();
    }
    if (done) return done.value;
    await new Promise((resume) => setTimeout(resume));
  }
}
