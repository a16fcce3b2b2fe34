// Vitest ends its worker processes with SIGTERM, and Node writes no coverage when a signal ends it.
if (process.send && require("node:worker_threads").isMainThread) {
  process.once("SIGTERM", () => {
    require("node:v8").takeCoverage();
    if (process.listenerCount("SIGTERM") === 0) process.kill(process.pid, "SIGTERM");
  });
}
