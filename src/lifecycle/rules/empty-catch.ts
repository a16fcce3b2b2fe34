import type { Rule } from "../rule.js";

export const emptyCatch: Rule = {
  id: "empty-catch",
  severity: "info",
  summary: "A handler has neither code nor a comment.",
  explanation: "A failure there leaves no trace. A comment shows that this is meant.",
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
