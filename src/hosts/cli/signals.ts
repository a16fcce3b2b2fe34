import os from "node:os";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs `work`, then `release`. A signal to stop also runs `release` before the process ends. */
export async function releasing<T>(release: () => Promise<void>, work: () => Promise<T>): Promise<T> {
  let stopping: Promise<never> | undefined;
  const stop = (signal: NodeJS.Signals) => {
    const exit = () => process.exit(128 + os.constants.signals[signal]);
    // A second signal does not wait.
    stopping = stopping ? exit() : release().then(exit);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
  try {
    return await work();
  } finally {
    await (stopping ?? release());
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
