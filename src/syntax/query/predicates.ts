// The conditions on a match's text, with the meaning that tree-sitter gives them.
import type { Operand, Predicate } from "./patterns.js";

/** Takes a function that returns the texts of a capture. */
export type Condition = (textsOf: (capture: string) => string[]) => boolean;

const CONDITIONS: Record<string, (subject: string, others: Operand[], isWanted: boolean) => Condition | undefined> = {
  "eq?": (subject, [other], isWanted) =>
    other &&
    ((textsOf) => {
      const others = other.isCapture ? textsOf(other.text) : [other.text];
      return textsOf(subject).every((text) => others.some((each) => (each === text) === isWanted));
    }),
  "match?": (subject, [source], isWanted) => {
    const pattern = source && new RegExp(source.text);
    return (
      pattern &&
      ((textsOf) => {
        const texts = textsOf(subject);
        return texts.length === 0 ? !isWanted : texts.every((text) => pattern.test(text) === isWanted);
      })
    );
  },
  "any-of?": (subject, values, isWanted) => {
    const listed = new Set(values.map(({ text }) => text));
    return (textsOf) => {
      const texts = textsOf(subject);
      return (texts.length > 0 && texts.every((text) => listed.has(text))) === isWanted;
    };
  },
};

export function conditionsOf(predicates: readonly Predicate[], captured: ReadonlySet<string>): Condition[] {
  return predicates
    .filter(({ operator }) => operator !== "set!")
    .map(({ operator, operands }) => {
      const [subject, ...others] = operands;
      const make = CONDITIONS[operator.replace(/^not-/, "")];
      if (!make)
        throw new Error(`there is no predicate #${operator} (use #eq?, #match?, #any-of? or their #not- forms)`);
      const unknown = operands.find(({ text, isCapture }) => isCapture && !captured.has(text));
      if (unknown) throw new Error(`#${operator} names @${unknown.text}, which its pattern does not capture`);
      const condition = subject?.isCapture && make(subject.text, others, !operator.startsWith("not-"));
      if (!condition) throw new Error(`#${operator} takes a capture and what to compare it with`);
      return condition;
    });
}

/** What `#set!` gives. A key without a value has the empty string. */
export function settingsOf(predicates: readonly Predicate[]): Map<string, string> {
  const sets = predicates.filter(({ operator }) => operator === "set!");
  return new Map(sets.map(({ operands: [key, value] }) => [key?.text ?? "", value?.text ?? ""]));
}
