// Evaluates literals, following them through variables and parameters.
import { type SymbolModel, selectArguments } from "../../languages/library-model.js";
import type { Operand } from "../../syntax/control-facts.js";
import { numberIn, stringIn } from "../../syntax/literals.js";
import { resolved } from "./definitions.js";
import type { CallSite, FlowFile, Invocation } from "./graph.js";
import { type Context, enteredBy } from "./witness.js";

/** `null` also stands for `undefined`, `nil`, `None` and `nullptr`. */
export type Constant = string | number | boolean | null;

const LONGEST_LITERAL = 200;
const WORDS = new Map<string, Constant>([
  ...["true", "True"].map((word) => [word, true] as const),
  ...["false", "False"].map((word) => [word, false] as const),
  ...["null", "undefined", "nil", "None", "nullptr", "void 0"].map((word) => [word, null] as const),
]);

export function constantOf(file: FlowFile, operand: Operand | undefined): Constant | undefined {
  const literal = operand && resolved(file, operand);
  if (!literal || literal.end - literal.start > LONGEST_LITERAL) return undefined;
  const text = file.textOf(literal);
  return WORDS.has(text) ? WORDS.get(text) : (numberIn(text) ?? stringIn(text));
}

export function stringOf(file: FlowFile, operand: Operand | undefined): string | undefined {
  const constant = constantOf(file, operand);
  return typeof constant === "string" ? constant : undefined;
}

/** The value of a boolean option in an object literal argument. `unknown` if the argument is not a literal. */
export function optionOf(file: FlowFile, given: Operand, key: string): boolean | "absent" | "unknown" {
  const literal = resolved(file, given).place;
  const object = literal === undefined ? undefined : file.cell(literal).own?.find(({ kind }) => kind === "object");
  if (literal === undefined || object?.kind !== "object" || file.producerOf(literal)) return "unknown";
  const written = file.assignmentsTo(literal).find((each) => each.key === key);
  if (written) return constantOf(file, written.value) === true;
  return object.fields.has(key) || file.movesInto(literal).length > 0 ? "unknown" : "absent";
}

/** A timer's delay, if it is a constant here or is passed as one by a call in `context`. */
export function millisecondsOf(
  site: CallSite & { symbol?: { model: SymbolModel } },
  context?: Context,
): number | undefined {
  const { delay, delayUnit } = site.symbol?.model ?? {};
  let [file, given]: [FlowFile, Operand | undefined] = [
    site.file,
    selectArguments(delay, site.call.arguments)[0]?.argument,
  ];
  for (const passed = new Set<Invocation>(); given; ) {
    const amount = constantOf(file, given);
    if (typeof amount === "number") return delayUnit === "s" ? amount * 1000 : amount;
    const { place = -1 } = resolved(file, given);
    const fn = file.flow.places[place]?.kind === "parameter" ? file.function(file.place(place).owner) : undefined;
    const entered = fn && enteredBy(context, fn);
    if (!fn || !entered || entered.symbol || passed.has(entered)) return undefined;
    const argument = entered.call.arguments[fn.fact.parameters.findIndex((each) => each.place === place)];
    passed.add(entered);
    [file, given] = [entered.file, argument?.name ? undefined : argument];
  }
  return undefined;
}

/** A timer's delay as text, such as `240s`. */
export function delayOf(start: Invocation, context?: Context): string | undefined {
  const milliseconds = millisecondsOf(start, context);
  if (milliseconds === undefined) return undefined;
  return milliseconds >= 1000 ? `${milliseconds / 1000}s` : `${milliseconds}ms`;
}
