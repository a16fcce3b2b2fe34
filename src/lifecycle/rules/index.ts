import type { Rule } from "../rule.js";
import { broadCatch } from "./broad-catch.js";
import { danglingCapture } from "./dangling-capture.js";
import { deferInLoop } from "./defer-in-loop.js";
import { droppedDisposable } from "./dropped-disposable.js";
import { droppedTask } from "./dropped-task.js";
import { emptyCatch } from "./empty-catch.js";
import { listenerLeak } from "./listener-leak.js";
import { loopCapture } from "./loop-capture.js";
import { lostCancel } from "./lost-cancel.js";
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
