import { leaksIn } from "../frameworks/leaks.js";
import { callbackOf, describeStart } from "../frameworks/listeners.js";
import type { Rule } from "../rule.js";
export const listenerLeak: Rule = {
  id: "listener-leak",
  severity: "warning",
  isHarmlessInTests: true,
  summary: "A listener is never removed from a long-lived emitter.",
  explanation: `Its removal names the wrong function, emitter, event or phase. Or it stays on an abort signal that
outlives the call, even with \`once\`. Or each promise, event or loop iteration adds another.`,
  example: {
    extension: "js",
    bad: 'export function wait(signal, stop) {\n  signal.addEventListener("abort", () => stop(), { once: true });\n}',
    good: `export function wait(signal, stop) {
  signal.addEventListener("abort", stop, { once: true });
  return () => signal.removeEventListener("abort", stop);\n}`,
  },
  *check(files, analysis) {
    for (const leak of files.flatMap((file) => leaksIn(file, analysis))) {
      if (leak.kind !== "missed" && leak.kind !== "piles up") continue;
      const { file, call } = leak.start;
      const why =
        leak.kind === "missed"
          ? `the removal on line ${file.lineAt(leak.removal.call.nameAt)} names another ${leak.part}`
          : "its receiver outlives the call, and holds the listener and all that it captures";
      yield {
        file,
        at: call.nameAt,
        problem: `the listener of ${describeStart(leak.start)} is never removed: ${why}`,
        advice: "Keep the listener in a variable, and remove that very function when the work is done.",
        subject: callbackOf(leak.start),
      };
    }
  },
};
