import { droppedUnder } from "../frameworks/must-keep.js";
import type { Rule } from "../rule.js";

const example = (lines: string) =>
  `package main\n\nimport "context"\n\nfunc run(parent context.Context) {\n\t${lines}\n\twork(ctx)\n}`;

export const lostCancel: Rule = {
  id: "lost-cancel",
  severity: "warning",
  summary: "On some path, a Go context's cancel function is neither called nor handed on.",
  explanation: "The context and its timer then live as long as their parent.",
  example: {
    extension: "go",
    bad: example("ctx, _ := context.WithCancel(parent)"),
    good: example("ctx, cancel := context.WithCancel(parent)\n\tdefer cancel()"),
  },
  check: (files) => droppedUnder("lost-cancel", files),
};
