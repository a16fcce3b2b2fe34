import { groupBy } from "../model/collections.js";
import type { Report } from "./rule.js";

const MIN_REPEATS = 3;

/** Where several findings in a file share one fix, the first links to the others, and those become doubtful. */
export function collapseRepeats(reports: readonly Report[]): Report[] {
  const groupKeyOf = ({ file, fixKey, isDoubtful }: Report) =>
    fixKey && !isDoubtful ? `${file.path}\0${fixKey}` : undefined;
  const groups = groupBy(reports, groupKeyOf);
  return reports.map((report) => {
    const [first, ...others] = (groupKeyOf(report) && groups.get(groupKeyOf(report))) || [];
    if (others.length + 1 < MIN_REPEATS) return report;
    if (report !== first) return { ...report, isDoubtful: true };
    const again = others.map(({ file, at }) => ({ file, at, step: "the same again" }));
    return { ...report, links: [...(report.links ?? []), ...again] };
  });
}
