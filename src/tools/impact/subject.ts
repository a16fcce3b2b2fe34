// What an impact is asked about: a change in the working tree, or a symbol that is about to change.
import type { WorkingChange } from "../../change/git/working-change.js";
import { type Breakage, breakagesOf } from "../../impact/broken.js";
import { introducedBy } from "../../impact/checks.js";
import { kindOfFile } from "../../impact/conventions.js";
import type { Side } from "../../impact/diff/changed-units.js";
import { type CodeChange, codeChangeOf } from "../../impact/diff/code-change.js";
import type { Dependents } from "../../impact/reach/dependents.js";
import { Seeds } from "../../impact/seeds.js";
import { uniqueBy } from "../../model/collections.js";
import type { Semantic } from "../../model/result.js";
import { count } from "../../model/text.js";
import { hitsAt } from "../../outline/hits.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { inSourceOrder } from "../../resolve/edge.js";
import type { Place } from "../common/places.js";
import type { BrokenUse, ChangedPlace, ImpactResult } from "./result.js";

export interface Subject {
  changed: ChangedPlace[];
  seeds: Seeds;
  /** The slower part of the answer, which is worked out once the tests are known. */
  check(): Promise<Pick<ImpactResult, "broken" | "findings"> & { gaps: string[] }>;
  gaps: string[];
  remarks: string[];
}

export function symbolSubject({ project }: Dependents, found: readonly Located[]): Subject {
  const seeds = new Seeds(project);
  const changed = found.map(({ outline: { file }, unit: { handle, startLine } }): ChangedPlace => {
    const target = project.index.targetOf(file.path, handle);
    if (target) seeds.addUnit(target, true);
    else seeds.widen(file.path, `${file.path} is not in the index`);
    return { path: file.path, handle, line: startLine, change: "modified" };
  });
  for (const path of new Set(changed.map((each) => each.path))) seeds.addIfForeign(path);
  return { changed, seeds, check: async () => ({ broken: [], findings: [], gaps: [] }), gaps: [], remarks: [] };
}

export async function changeSubject(
  dependents: Dependents,
  change: WorkingChange,
  semantic: Semantic,
): Promise<Subject> {
  const { project } = dependents;
  const { call } = project.index;
  const code = await codeChangeOf(project, change.files);
  const seeds = new Seeds(project);
  await seeds.addChange(code);
  if (change.denied > 0) seeds.widen(".", `${count(change.denied, "denied file")} changed`);
  const { breakages, seeds: dangling } = await breakagesOf(dependents, code);
  seeds.nodes.push(...dangling);
  const check = async () => {
    const doubt = ({ confidence }: Breakage) => Number(confidence === "name-only");
    const inOrder = breakages.sort(
      (a, b) => doubt(a) - doubt(b) || (a.path === b.path ? a.line - b.line : inSourceOrder(a, b)),
    );
    const distinct = uniqueBy(inOrder, ({ path, line }) => `${line} ${path}`);
    const paths = code.files.flatMap(({ file, diff }) => (diff && file.after ? [file.path] : []));
    const checked = [...new Set([...paths, ...distinct.map(({ path }) => path)])];
    const introduced = checked.length > 0 ? await introducedBy(call, change, checked, semantic) : undefined;
    const { findings = [], typeChecked } = introduced ?? {};
    // Where a server has checked the types, its errors say which of these uses break.
    const uncleared = distinct.flatMap(({ isOnlyTyped, ...use }) =>
      isOnlyTyped && typeChecked?.has(use.path) ? [] : [use],
    );
    const { hits, gaps } = await hitsAt(call, uncleared);
    const broken: BrokenUse[] = hits;
    for (const { source, rule, severity, message, ...hit } of findings.filter((each) => each.source === "lsp")) {
      const known = broken.find(({ path, line }) => path === hit.path && line === hit.line);
      if (known) Object.assign(known, { confidence: "confirmed", error: known.error ?? message });
      else broken.push({ ...hit, confidence: "confirmed", reason: "a new error", error: message });
    }
    return {
      broken,
      findings: findings.filter(({ source }) => source === "lifecycle"),
      gaps: [...gaps, ...(introduced?.gaps ?? [])],
    };
  };
  const gaps = code.files.flatMap(({ file, problem }) =>
    problem && problem !== "is generated" ? [`${file.path} ${problem}, so its changed units are not known`] : [],
  );
  return { changed: changedPlaces(code), seeds, check, gaps, remarks: change.remarks };
}

const placeOf = ({ version, unit }: Side): Place => ({
  path: version.file.path,
  handle: unit.handle,
  line: unit.startLine,
});

function changedPlaces({ files, units }: CodeChange): ChangedPlace[] {
  const ofUnits = units.flatMap(({ change, before, after }): ChangedPlace[] => {
    const side = after ?? before;
    return side ? [{ ...placeOf(side), change, ...(change === "renamed" && before && { from: placeOf(before) }) }] : [];
  });
  const ofFiles = files.flatMap(({ file: { path, status, before }, diff }): ChangedPlace[] => {
    const place = { path, handle: "", line: 1, change: status };
    if (status === "renamed") return [{ ...place, from: { path: before?.path ?? "", handle: "", line: 1 } }];
    if (!diff) return kindOfFile(path) === "inert" && status === "added" ? [] : [place];
    const isAlone = diff.units.length === 0 && (diff.rebound.length > 0 || status !== "modified");
    return isAlone || (diff.isTopChanged && status === "modified") ? [place] : [];
  });
  return [...ofFiles, ...ofUnits].sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
}
