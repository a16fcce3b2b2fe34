// How long a timer waits.
import { selectArguments } from "../../languages/library-model.js";
import type { Span } from "../../model/lines.js";
import type { Argument } from "../../syntax/flow-facts.js";
import { numberIn } from "../../syntax/literals.js";
import type { FlowFile } from "./flow-file.js";
import type { CallSite, Invocation } from "./graph.js";
import { type Context, enteredBy } from "./witness.js";

/** In milliseconds, where the delay is a constant here or at a call on the way. */
export function millisecondsOf(
  { file, call, symbol }: CallSite & Pick<Invocation, "symbol">,
  context?: Context,
): number | undefined {
  const [selected] = selectArguments(symbol?.model.delay, call.arguments);
  const amount = selected && constantOf(file, selected.argument, context, 4);
  return amount !== undefined && symbol?.model.delayUnit === "s" ? amount * 1000 : amount;
}

/** Such as `240s`. */
export function delayOf(start: Invocation, context?: Context): string | undefined {
  const milliseconds = millisecondsOf(start, context);
  if (milliseconds === undefined) return undefined;
  return milliseconds >= 1000 ? `${milliseconds / 1000}s` : `${milliseconds}ms`;
}

function constantOf(
  file: FlowFile,
  given: Span & Pick<Argument, "place">,
  context: Context | undefined,
  depth: number,
): number | undefined {
  const literal = numberIn(file.textOf(given));
  if (literal !== undefined || given.place === undefined || depth === 0) return literal;
  const { kind, owner, initial } = file.place(given.place);
  if (file.usesOf(given.place).some((use) => use.kind === "write")) return undefined;
  if (kind !== "parameter") return initial && numberIn(file.textOf(initial));
  const fn = file.function(owner);
  const entered = enteredBy(context, fn);
  const position = fn.fact.parameters.findIndex(({ place }) => place === given.place);
  const argument = entered?.symbol ? undefined : entered?.call.arguments[position];
  return entered && argument && !argument.name ? constantOf(entered.file, argument, context, depth - 1) : undefined;
}
