import { isIn } from "../paths/regions.js";
import type { Rule } from "../rule.js";

export const broadCatch: Rule = {
  id: "broad-catch",
  severity: "info",
  languages: ["python"],
  summary: "A bare `except` does not raise again.",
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
