// Transitive callers and callees on one stack. A detached callback starts a new stack, so it is not followed.

import { callerOf, type FunctionValue } from "../values/graph.js";
import { detachment } from "./timing.js";

export function withCallees(functions: Iterable<FunctionValue>): Set<FunctionValue> {
  const reached = new Set(functions);
  for (const fn of reached)
    for (const invocation of fn.outgoing) if (!detachment(invocation)) reached.add(invocation.target);
  return reached;
}

export function withCallers(functions: Iterable<FunctionValue>): Set<FunctionValue> {
  const reached = new Set(functions);
  for (const fn of reached)
    for (const invocation of fn.incoming) if (!detachment(invocation)) reached.add(callerOf(invocation));
  return reached;
}
