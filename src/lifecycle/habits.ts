import { groupBy } from "../model/collections.js";
import type { Report } from "./rule.js";

const LEAST_REPEATS = 3;

/** Where several findings in a file share one fix, the first links to the others, and those become doubtful. */
export function withHabitsNamedOnce(reports: readonly Report[]): Report[] {
  const habitOf = ({ file, habit, isDoubtful }: Report) =>
    habit && !isDoubtful ? `${file.path}\0${habit}` : undefined;
  const groups = groupBy(reports, habitOf);
  return reports.map((report) => {
    const [first, ...others] = (habitOf(report) && groups.get(habitOf(report))) || [];
    if (others.length + 1 < LEAST_REPEATS) return report;
    if (report !== first) return { ...report, isDoubtful: true };
    const again = others.map(({ file, at }) => ({ file, at, step: "the same again" }));
    return { ...report, links: [...(report.links ?? []), ...again] };
  });
}
