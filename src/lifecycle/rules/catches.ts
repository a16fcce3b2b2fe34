import { isIn } from "../paths/regions.js";
import type { Rule } from "../rule.js";

export const emptyCatch: Rule = {
  id: "empty-catch",
  severity: "info",
  summary: "An error handler has neither code nor a comment.",
  explanation: "A failure there leaves no trace. A comment shows that this is intended.",
  example: {
    extension: "js",
    bad: "try {\n  save();\n} catch {}",
    good: "try {\n  save();\n} catch {\n  // The next change saves again.\n}",
  },
  *check(files) {
    const problem = "the handler is empty, so a failure leaves no trace";
    const advice = "Handle the error, or say in a comment why it does not matter.";
    for (const file of files)
      for (const { isEmpty, start } of file.controls("try").flatMap(({ handlers }) => handlers))
        if (isEmpty) yield { file, at: start, problem, advice };
  },
};

export const broadCatch: Rule = {
  id: "broad-catch",
  severity: "info",
  languages: ["python"],
  summary: "A bare `except` does not re-raise.",
  explanation: "It also swallows cancellation and exit.",
  example: {
    extension: "py",
    bad: 'try:\n    save()\nexcept:\n    log("failed")',
    good: 'try:\n    save()\nexcept OSError:\n    log("failed")',
  },
  *check(files) {
    const problem = "the handler also catches cancellation and exit, and does not raise them again";
    for (const file of files) {
      for (const handler of file.controls("try").flatMap(({ handlers }) => handlers)) {
        if (!handler.isBroad || handler.isEmpty || file.controls("throw").some((jump) => isIn(handler, jump))) continue;
        yield { file, at: handler.start, problem, advice: "Name the errors that it is for." };
      }
    }
  },
};
