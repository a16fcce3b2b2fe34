import type { FileRoles } from "../../languages/file-roles.js";
import { danglingCapture } from "./dangling-capture.js";
import { deferInLoop } from "./defer-in-loop.js";
import { droppedResult } from "./dropped-result.js";
import { listenerLeak } from "./listener-leak.js";
import { loopAddress, loopCapture } from "./loop-capture.js";
import { missingCleanup } from "./missing-cleanup.js";
import { retainCycle } from "./retain-cycle.js";
import type { Hazard, Rule } from "./rule.js";
import { staleClosure } from "./stale-closure.js";
import { staleValue } from "./stale-value.js";
import { swallowedError } from "./swallowed-error.js";
import { unhandledRejection } from "./unhandled-rejection.js";
import { unscopedTask } from "./unscoped-task.js";
import { useAfterAwait } from "./use-after-await.js";
import { useAfterClose } from "./use-after-close.js";

export const RULES: readonly Rule[] = [
  staleValue,
  useAfterAwait,
  unhandledRejection,
  missingCleanup,
  listenerLeak,
  staleClosure,
  loopCapture,
  loopAddress,
  deferInLoop,
  droppedResult,
  swallowedError,
  useAfterClose,
  unscopedTask,
  retainCycle,
  danglingCapture,
];

/** A test is over before these do harm, or fails by them. */
const HARMLESS_IN_TESTS = new Set([
  "missing-cleanup",
  "listener-leak",
  "stale-closure",
  "defer-in-loop",
  "retain-cycle",
  "unscoped-task",
  "unhandled-rejection",
]);

export function weighed(hazard: Hazard, roles: FileRoles): Hazard {
  return HARMLESS_IN_TESTS.has(hazard.rule) && roles.roleOf(hazard.file.path) === "test"
    ? { ...hazard, severity: "info" }
    : hazard;
}
