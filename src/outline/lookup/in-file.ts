// Matches a name or handle against one file's units, trying looser and looser rules until one matches.
import type { Unit } from "../../syntax/facts.js";
import { LONGEST_PATH, splitHandle, twinHash } from "../../syntax/handles.js";
import type { Outline, OutlineUnit } from "../outline.js";
import { endsWith, isLabel, stepsOf } from "./steps.js";

export interface Matches {
  units: OutlineUnit[];
  /** A note for the caller on how they matched. */
  caveat?: string;
}

const withoutLabels = (steps: readonly string[]) => steps.filter((step) => !isLabel(step));

/** `"closes the…"` matches any label with that prefix. */
function isCutFrom(step: string, wanted: string): boolean {
  return step === wanted || (wanted.endsWith('…"') && step.startsWith(wanted.slice(0, -2)));
}

/** Whether `wanted` is a subsequence of `steps` that ends in the same step. */
function isAbridged(steps: readonly string[], wanted: readonly string[]): boolean {
  let next = 0;
  for (const step of steps.slice(0, -1)) if (step === wanted[next] && next < wanted.length - 1) next++;
  return next === wanted.length - 1 && steps.at(-1) === wanted.at(-1);
}

/** Matches `callee.parameter.key`. The parameter's name is only in the callee's file, so that step is ignored. */
function isByParameter({ site }: Unit, steps: readonly string[], wanted: readonly string[]): boolean {
  const parameterAt = wanted.length - (site?.keys.length ?? 0) - 1;
  return site !== undefined && parameterAt > 0 && endsWith(withoutLabels(steps), wanted.toSpliced(parameterAt, 1));
}

export function matchesOf(outline: Outline, units: readonly OutlineUnit[], query: string): OutlineUnit[] {
  const exact = units.filter(({ handle }) => handle === query);
  if (exact.length > 0) return exact;
  const { path, hash } = splitHandle(query);
  const wanted = stepsOf(path);
  const suffix = query.slice(path.length);
  const candidates = units
    .filter((unit) => !hash || unit.handle.endsWith(suffix) || isFormerTwin(outline, unit, hash))
    .map((unit) => ({ unit, own: splitHandle(unit.handle).path }))
    .map((candidate) => ({ ...candidate, steps: stepsOf(candidate.own) }));
  const namespaces = oneLineNamespaces(outline);
  const attempts: ((candidate: (typeof candidates)[number]) => boolean)[] = [
    ({ own }) => own === path,
    ({ unit, own }) => unit.name === path || (own.endsWith(path) && /[./]$/.test(own.slice(0, -path.length))),
    ({ steps }) => endsWith(steps, wanted),
    ({ steps }) => endsWith(steps, wanted, isCutFrom),
    ({ unit }) => endsWith(qualifiedSteps(outline, unit, namespaces), wanted),
    ({ steps }) => isAbridged(steps, wanted) || isAbridged(withoutLabels(steps), wanted),
    ({ unit, steps }) => isByParameter(unit, steps, wanted),
  ];
  for (const attempt of attempts) {
    const found = candidates.filter(attempt).map(({ unit }) => unit);
    // `defer s.flush()` is named after the function that it calls, so prefer real definitions.
    const definitions = found.filter(({ category, fn }) => category === "symbol" || fn !== undefined);
    const declared = definitions.filter((unit) => !unit.isWrapped);
    if (found.length > 0) return [declared, definitions].find(({ length }) => length > 0) ?? found;
  }
  return [];
}

/** A handle with a hash keeps working after the duplicate that required the hash is removed. */
function isFormerTwin(outline: Outline, unit: Unit, hash: string): boolean {
  return !splitHandle(unit.handle).hash && twinHash(outline.file.text, unit) === hash;
}

/** File-scoped namespaces, which are declared on one line and do not enclose their members. */
function oneLineNamespaces({ units }: Outline): Unit[] {
  return units.filter(
    ({ kind, parent }, index) => kind === "namespace" && parent === undefined && units[index + 1]?.parent !== index,
  );
}

/** The steps of a unit's full parent chain, including namespaces, which handles leave out. */
function qualifiedSteps(outline: Outline, unit: OutlineUnit, namespaces: readonly Unit[]): string[] {
  const parents = outline.ancestorsOf(unit, LONGEST_PATH).reverse();
  const namespace = namespaces.findLast(({ end }) => end <= unit.start);
  return [...(namespace ? [namespace] : []), ...parents, unit].flatMap(({ owner = "", name }) => [
    ...stepsOf(owner),
    ...stepsOf(name),
  ]);
}

export function hasKind({ kind, role }: Unit, wanted: string): boolean {
  return kind === wanted || role === wanted;
}

/** The units that match a handle, a tail of one or a name. A trailing `@line` chooses among them. */
export function lookUp(outline: Outline, query: string, kind?: string): Matches {
  const units = kind === undefined ? outline.units : outline.units.filter((unit) => hasKind(unit, kind));
  const [, name, line] = /^(.+)@(\d+)$/s.exec(query) ?? [];
  if (name === undefined || units.some(({ handle }) => handle === query)) {
    return { units: matchesOf(outline, units, query.trim()) };
  }
  const here = units.filter(({ readLine, endLine }) => readLine <= Number(line) && Number(line) <= endLine);
  const chosen = matchesOf(outline, here, name);
  const innermost = chosen.filter((unit) => !chosen.some((other) => outline.ancestorsOf(other).includes(unit)));
  if (innermost.length > 0) return { units: innermost };
  return { units: matchesOf(outline, units, name), caveat: `no match of ${name} contains line ${line}` };
}
