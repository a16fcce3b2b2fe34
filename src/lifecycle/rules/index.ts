import type { Rule } from "../rule.js";
import { broadCatch, emptyCatch } from "./catches.js";
import { danglingCapture } from "./dangling-capture.js";
import { deferInLoop } from "./defer-in-loop.js";
import { droppedDisposable, droppedTask, lostCancel } from "./kept-results.js";
import { listenerLeak } from "./listener-leak.js";
import { loopCapture } from "./loop-capture.js";
import { missingCleanup } from "./missing-cleanup.js";
import { retainCycle } from "./retain-cycle.js";
import { staleClosure } from "./stale-closure.js";
import { staleValue } from "./stale-value.js";
import { unhandledRejection } from "./unhandled-rejection.js";
import { unscopedTask } from "./unscoped-task.js";
import { useAfterAwait } from "./use-after-await.js";
import { useAfterClose } from "./use-after-close.js";

/** In the order of the manual. */
export const RULES: readonly Rule[] = [
  staleValue,
  useAfterAwait,
  unhandledRejection,
  missingCleanup,
  listenerLeak,
  staleClosure,
  loopCapture,
  deferInLoop,
  droppedTask,
  lostCancel,
  droppedDisposable,
  useAfterClose,
  unscopedTask,
  retainCycle,
  danglingCapture,
  emptyCatch,
  broadCatch,
];
