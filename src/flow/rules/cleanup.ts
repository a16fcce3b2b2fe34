// What the rules on leaked timers and listeners share.
import { selectArguments } from "../../languages/library-model.js";
import { spell } from "../../syntax/flow-facts.js";
import { firstStringOf } from "../../syntax/outline/local-models.js";
import { calleeName } from "../chain.js";
import type { FunctionValue, LibraryCall } from "../graph.js";
import type { Teardown } from "../teardown.js";

/** `setInterval`, or `window.addEventListener("resize")`. */
export function describeStart({ file, call }: LibraryCall): string {
  const event = firstStringOf(call, file.source.text);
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

/** Whether the callback is made on the spot by a call such as `bind`, so that nothing can equal it. */
export function isFresh({ file, call, subjects }: LibraryCall): boolean {
  return file
    .within(call.fn, "calls")
    .some(
      (each) =>
        file.modelsOf(each).some(({ fresh }) => fresh) &&
        each.results.some((result) => subjects.includes(file.cell(result))),
    );
}

/** The calls in the same file that remove a listener of this event from this receiver, or all of its listeners. */
export function removalsFrom(start: LibraryCall): LibraryCall[] {
  const { file } = start;
  const receiverOf = ({ call }: LibraryCall) => {
    const { base } = file.place(call.callee);
    return base === undefined ? "" : spell(file.flow, base);
  };
  const eventOf = ({
    call: {
      arguments: [first],
    },
  }: LibraryCall) => first && file.textOf(first).replace(/["'`]/g, "");
  return file.allModelled.filter(
    (each) =>
      each.symbol.model.effect === "cancels" &&
      receiverOf(each) === receiverOf(start) &&
      (eventOf(each) ?? eventOf(start)) === eventOf(start),
  );
}

/** Whether a removal takes away this very listener. One that is spelled the same counts, where values are not known. */
export function removes(removal: LibraryCall, start: LibraryCall): boolean {
  const [listener, removed] = [start, removal].map(({ call }) => call.arguments[1]);
  if (!removed) return true;
  if (isFresh(start) || isFresh(removal)) return false;
  if (listener?.place !== undefined && listener.place === removed.place) return true;
  const known = start.subjects.flatMap(({ values }) => values);
  const others = removal.subjects.flatMap(({ values }) => values);
  return (
    known.some((value) => others.includes(value)) || (!isLiteral(start) && (known.length === 0 || others.length === 0))
  );
}

function isLiteral({ file, subjects }: LibraryCall): boolean {
  return file.functions.some(({ fact }) => subjects.includes(file.cell(fact.value)));
}

/** Whether nothing can ever stop what the call starts. A handle that goes where it cannot be followed may. */
export function isNeverStopped(start: LibraryCall, teardown: Teardown): boolean {
  const { file, call, symbol } = start;
  if (cancelsItself(start)) return false;
  if (symbol.model.effect === "registers") {
    if (call.usage !== "discarded" || removalsFrom(start).some((removal) => removes(removal, start))) return false;
    return isFresh(start) || teardown.cancellationsOf(start).length === 0;
  }
  const { handle } = start;
  const isHandedOn = file.flow.calls.some(
    (each) =>
      each.arguments.some(({ place }) => handle && place !== undefined && file.cell(place).holds(handle)) &&
      !file.isResolved(each) &&
      file.modelled(each).length === 0,
  );
  const isReturned = file.functions.some(({ fact }) =>
    fact.results.some((result) => handle && file.cell(result).holds(handle)),
  );
  return !isHandedOn && !isReturned && teardown.cancellationsOf(start).length === 0;
}

/** Whether a function is a hook that sets something up or takes it down: by its library, or by its name as a method. */
export function isHook({ file, id, incoming }: FunctionValue, phase: "mounts" | "unmounts"): boolean {
  const unit = file.unitOf(id);
  const isMember = unit?.role === "method" || unit?.kind === "object_property_callback";
  const byName = unit && isMember ? file.library.method(unit.name, undefined) : undefined;
  return (byName?.model[phase] ?? false) || incoming.some(({ symbol }) => symbol?.model[phase]);
}

export function callbackOf({ subjects }: LibraryCall): FunctionValue | undefined {
  return subjects.flatMap(({ values }) => values).find((value) => value.kind === "function");
}
