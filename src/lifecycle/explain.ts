// Renders a rule's description for the manual, SARIF's help and `check --explain`.
import { diffArrays } from "diff";
import { SightlineError } from "../model/errors.js";
import type { Rule } from "./rule.js";
import { RULES } from "./rules/index.js";

/** Markdown, without a heading. */
export function explain({ summary, explanation, severity, example }: Rule): string {
  const fix = diffArrays(example.bad.split("\n"), example.good.split("\n")).flatMap(({ added, removed, value }) =>
    value.map((line) => `${added ? "+" : removed ? "-" : " "}${line}`.trimEnd()),
  );
  const lead = `${summary} Severity: \`${severity}\`.`;
  return [lead, explanation, ["```diff", ...fix, "```"].join("\n")].join("\n\n");
}

export function ruleNamed(id: string): Rule {
  const rule = RULES.find((each) => each.id === id);
  if (rule) return rule;
  const known = RULES.map((each) => each.id).join(", ");
  throw new SightlineError("bad-argument", `there is no lifecycle rule ${JSON.stringify(id)}`, `Name one of ${known}.`);
}
