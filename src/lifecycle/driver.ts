// Runs the rules on an analysis, and applies suppression comments and severity settings to their findings.
import { remember } from "../model/collections.js";
import type { Severity } from "../model/finding.js";
import type { Settings } from "../workspace/settings.js";
import type { Analysis } from "./analysis.js";
import { droppedResults } from "./frameworks/must-keep.js";
import { collapseRepeats } from "./repeated-findings.js";
import type { Report, Rule } from "./rule.js";
import { RULES } from "./rules/index.js";
import { isSuppressed } from "./suppressions.js";

/** A finding before it has lines, handles and confirmed hops. */
export interface Hazard extends Report {
  rule: string;
  severity: Severity;
}

export type RuleSettings = Readonly<Record<string, Severity | "off" | undefined>>;

type Reported = { rule: Pick<Rule, "id" | "severity" | "isHarmlessInTests">; report: Report };

const reports = new WeakMap<Analysis, Reported[]>();

/** A setting overrides a rule's own severity. A doubtful finding stays `info`. */
export function hazardsOf(analysis: Analysis, settings: RuleSettings): Hazard[] {
  const { roles } = analysis.program;
  return remember(reports, analysis, () => reportsOf(analysis)).flatMap(({ rule, report }) => {
    const severity = settings[rule.id] ?? rule.severity;
    const { file, isDoubtful } = report;
    const isAside = ["test", "sample"].includes(roles.roleOf(file.path)) || file.looksLike("demos", file.path);
    const isWeak = isDoubtful || (rule.isHarmlessInTests && isAside);
    return severity === "off" ? [] : [{ ...report, rule: rule.id, severity: isWeak ? "info" : severity }];
  });
}

/** The ids in the `rules` setting that name neither a built-in rule nor one that a model declares. */
export function unknownRules({ rules = {}, models = [] }: Pick<Settings, "rules" | "models">): string[] {
  const declared = JSON.stringify(models);
  const isKnown = (id: string) =>
    RULES.some((rule) => rule.id === id) || declared.includes(`"rule":${JSON.stringify(id)}`);
  return Object.keys(rules).filter((id) => !isKnown(id));
}

function reportsOf(analysis: Analysis): Reported[] {
  const { subjects } = analysis.program;
  const own = RULES.flatMap((rule): Reported[] => {
    const files = subjects.filter(
      ({ language }) => rule.languages?.some((each) => each === language.lifecycle.dialect) ?? true,
    );
    const unsilenced = [...rule.check(files, analysis)].filter((report) => !isSuppressed(rule.id, report));
    return collapseRepeats(unsilenced).map((report) => ({ rule, report }));
  });
  // A project's model may name a rule of its own.
  const declared = subjects.flatMap(droppedResults).filter(({ id }) => !RULES.some((rule) => rule.id === id));
  return [
    ...own,
    ...declared
      .filter(({ id, report }) => !isSuppressed(id, report))
      .map(({ id, report }): Reported => ({ rule: { id, severity: "warning" }, report })),
  ];
}
