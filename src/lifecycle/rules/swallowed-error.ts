import { uniqueBy } from "../../model/collections.js";
import type { Rule } from "./rule.js";

/** Punctuation, and at most the word by which a language says "nothing". A comment shows intent, so it counts. */
const NOTHING = /^[\s{};]*(pass|\.\.\.)?[\s{};]*$/;

/** A handler that hides every error, or that catches more than errors. */
export const swallowedError: Rule = function* ({ program }) {
  for (const file of program.subjects) {
    for (const { handler, broad } of uniqueBy(file.flow.tries, ({ handler }) => handler.start)) {
      const isEmpty = NOTHING.test(file.source.text.slice(handler.start, handler.end));
      if (!isEmpty && !broad) continue;
      yield {
        rule: isEmpty ? "empty-catch" : "broad-catch",
        severity: "info",
        file,
        at: handler.start,
        problem: isEmpty
          ? "the handler is empty, so a failure leaves no trace"
          : "the handler also catches cancellation and exit, and does not raise them again",
        advice: isEmpty
          ? "Handle the error, or say in a comment why it does not matter."
          : "Name the errors that it is for.",
      };
    }
  }
};
