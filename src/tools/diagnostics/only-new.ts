import { callBefore, type WorkingChange } from "../../change/git/working-change.js";
import { newFindings } from "../../impact/new-findings.js";
import { count } from "../../model/text.js";
import type { DiagnosticsSource } from "./source.js";

/** Runs a source on the files before and after a change, and keeps the findings that the change introduced. */
export function onlyNew(diagnose: DiagnosticsSource, change: WorkingChange): DiagnosticsSource {
  return async (call, request) => {
    const now = await diagnose(call, request);
    if (now.findings.length + now.gaps.length === 0) return now;
    const asked = new Set(request.files);
    const departed = change.files.flatMap(({ status, path, before }) =>
      before && (status === "removed" || (status === "renamed" && asked.has(path))) ? [before.path] : [],
    );
    const before =
      change.files.length === 0
        ? now
        : await diagnose(callBefore(call, change), { ...request, files: [...request.files, ...departed] });
    // An analysis that was cut short would make old findings look new.
    call.signal.throwIfAborted();
    // Compare infos and warnings separately, so that an info that became a warning counts as new.
    const findings = [true, false].flatMap((isInfo) => {
      const [old = [], all = []] = [before, now].map((each) =>
        each.findings.filter(({ severity }) => (severity === "info") === isInfo),
      );
      return newFindings(old, all, change.files);
    });
    const withoutLines = (gap: string) => gap.replace(/\d+/g, "");
    const oldGaps = new Set(before.gaps.map(withoutLines));
    // If nothing was checked, as with a missing server, the gap stays even though it is not new.
    const isOld = (gap: string) => now.checked > 0 && oldGaps.has(withoutLines(gap));
    const known = now.findings.filter((each) => each.severity !== "info" && !findings.includes(each)).length;
    return {
      findings,
      checked: now.checked,
      gaps: now.gaps.filter((gap) => !isOld(gap)),
      remarks: [
        ...(known > 0 ? [`left out ${count(known, "problem")} from before the change`] : []),
        ...now.gaps.filter(isOld),
        ...now.remarks,
      ],
    };
  };
}
