import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";

/**
 * Node 20 has no tier between V8's baseline and its optimiser, and so optimises each parser thread's code early, on the
 * cores that the parsers need. That is a quarter of the CPU time of a check. Flags are process-wide, so only
 * Sightline's own processes set them.
 */
export function optimiseLater(): void {
  if (!process.versions.node.startsWith("20.")) return;
  setFlagsFromString("--interrupt-budget=500000");
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=150");
  // With two cores or fewer, parallel garbage collection is slower than serial.
  if (availableParallelism() <= 2) setFlagsFromString("--no-parallel-scavenge");
}
