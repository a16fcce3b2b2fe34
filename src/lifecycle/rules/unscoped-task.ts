import { collectorOf, isNeverCancelled, screenHeldBy } from "../frameworks/android.js";
import { lateStarts, linksTo, literalsOf } from "../frameworks/closures.js";
import { isIn } from "../paths/regions.js";
import type { Rule } from "../rule.js";
import { calleeName } from "../values/graph.js";

const example = (scope: string) => `fun refresh(host: HomeActivity) {\n    ${scope}.launch { host.show(load()) }\n}`;

export const unscopedTask: Rule = {
  id: "unscoped-task",
  severity: "warning",
  languages: ["kotlin"],
  isHarmlessInTests: true,
  summary: "A coroutine that nothing cancels holds an activity, a fragment, a view or the like.",
  explanation: `It runs in \`GlobalScope\`, or in its class's own scope in a file that never calls \`cancel\`. UI
objects are recognised by type name.`,
  example: { extension: "kt", bad: example("GlobalScope"), good: example("host.lifecycleScope") },
  *check(files, analysis) {
    for (const closure of files.flatMap(literalsOf)) {
      const { file, fact } = closure;
      const [start, collector] = [lateStarts(closure).find(isNeverCancelled), collectorOf(closure)];
      const held = (start || collector) && screenHeldBy(closure);
      if (!held) continue;
      yield {
        file,
        at: isIn(fact, held.use) ? held.use.start : fact.start,
        problem: `holds ${held.name} (${held.type}) in a task that nothing cancels, so it leaks and runs on after the screen is gone`,
        advice: "Launch it in a scope that ends with the screen.",
        subject: closure,
        links: collector
          ? [{ file, at: collector.nameAt, step: calleeName({ file, call: collector }) }]
          : start && linksTo(analysis, closure, start),
      };
    }
  },
};
