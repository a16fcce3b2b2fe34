import { danglingCapture } from "./dangling-capture.js";
import { droppedResult } from "./dropped-result.js";
import { listenerLeak } from "./listener-leak.js";
import { deferInLoop, loopCapture } from "./loops.js";
import { missingCleanup } from "./missing-cleanup.js";
import { retainCycle } from "./retain-cycle.js";
import type { Rule } from "./rule.js";
import { staleClosure } from "./stale-closure.js";
import { staleArgument, staleValue } from "./stale-value.js";
import { swallowedError } from "./swallowed-error.js";
import { unhandledRejection } from "./unhandled-rejection.js";
import { unscopedTask } from "./unscoped-task.js";
import { useAfterAwait } from "./use-after-await.js";
import { useAfterClose } from "./use-after-close.js";

export const RULES: readonly Rule[] = [
  staleValue,
  staleArgument,
  useAfterAwait,
  unhandledRejection,
  missingCleanup,
  listenerLeak,
  staleClosure,
  loopCapture,
  deferInLoop,
  droppedResult,
  swallowedError,
  useAfterClose,
  unscopedTask,
  retainCycle,
  danglingCapture,
];
