// What a call starts: a timer or a listener.
import { selectArguments } from "../../languages/library-model.js";
import { spell } from "../../syntax/flow-facts.js";
import { calleeName } from "../retention/chain.js";
import { withCallees } from "../summaries/call-graph.js";
import { callerOf } from "../values/flow-file.js";
import { type CallSite, type FunctionValue, isFunction, type LibraryCall, subjectValuesOf } from "../values/graph.js";
import { eventOf, isAssignedHandler } from "./listeners.js";

/** `setInterval`, or `window.addEventListener("resize")`. */
export function describeStart({ file, call }: CallSite): string {
  if (isAssignedHandler({ file, call })) return file.code.spell(call).replace(/\s*=.*/s, "");
  const event = eventOf({ file, call });
  return `${spell(file.flow, call.callee) || calleeName({ file, call })}${event === undefined ? "" : `("${event}")`}`;
}

/** Whether the call is given its own means of cancellation, such as an abort signal. */
export function cancelsItself({ file, call, symbol }: Pick<LibraryCall, "file" | "call" | "symbol">): boolean {
  return selectArguments(symbol.model.cancelledBy, call.arguments).some(({ argument, path: [key] }) => {
    if (key === undefined) return true;
    const values = argument.place === undefined ? [] : file.cell(argument.place).values;
    return (
      file.textOf(argument).includes(key) || values.some((value) => value.kind === "object" && value.fields.has(key))
    );
  });
}

export function callbackOf(start: LibraryCall): FunctionValue | undefined {
  return subjectValuesOf(start).find(isFunction);
}

/** Whether a timer's callback leads to the very call that armed it. */
export function armsItself(start: LibraryCall): boolean {
  const callback = start.symbol.model.effect === "schedules" ? callbackOf(start) : undefined;
  return callback !== undefined && withCallees([callback]).has(callerOf(start));
}

export const isInterval = ({ symbol }: LibraryCall) => symbol.model.effect === "schedules";
