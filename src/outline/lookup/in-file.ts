// From what an agent typed to the units that it can mean. Each step is looser, and the first that matches decides.
import type { Unit } from "../../syntax/facts.js";
import { LONGEST_PATH, splitHandle, twinHash } from "../../syntax/handles.js";
import type { Outline, OutlineUnit } from "../outline.js";
import { endsWith, isLabel, stepsOf } from "./steps.js";

export interface Matches {
  units: OutlineUnit[];
  /** Something that the caller should know about how they matched. */
  caveat?: string;
}

const withoutLabels = (steps: readonly string[]) => steps.filter((step) => !isLabel(step));

/** `"closes the…"` stands for any label that starts so. */
function isCutFrom(step: string, wanted: string): boolean {
  return step === wanted || (wanted.endsWith('…"') && step.startsWith(wanted.slice(0, -2)));
}

/** The last steps agree, and the earlier ones appear in order. */
function isAbridged(steps: readonly string[], wanted: readonly string[]): boolean {
  let next = 0;
  for (const step of steps.slice(0, -1)) if (step === wanted[next] && next < wanted.length - 1) next++;
  return next === wanted.length - 1 && steps.at(-1) === wanted.at(-1);
}

/** `callee.parameter.key` names a callback by the parameter that receives it, which only the callee's file shows. */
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
    // `defer s.flush()` is named after what it calls, and must not stand in the way of that.
    const definitions = found.filter(({ category, fn }) => category === "symbol" || fn !== undefined);
    const declared = definitions.filter((unit) => !unit.isWrapped);
    if (found.length > 0) return [declared, definitions].find(({ length }) => length > 0) ?? found;
  }
  return [];
}

/** A handle printed while the unit had a twin still holds once the twin is gone. */
function isFormerTwin(outline: Outline, unit: Unit, hash: string): boolean {
  return !splitHandle(unit.handle).hash && twinHash(outline.file.text, unit) === hash;
}

/** A file may declare its namespace in one line, above what is in it. */
function oneLineNamespaces({ units }: Outline): Unit[] {
  return units.filter(
    ({ kind, parent }, index) => kind === "namespace" && parent === undefined && units[index + 1]?.parent !== index,
  );
}

/** By its parent chain, which may hold steps that the handle leaves out. */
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

/** The units that a handle, a tail of one or a name can mean. A trailing `@line` chooses among them. */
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
  return { units: matchesOf(outline, units, name), caveat: `no match of ${name} holds line ${line}` };
}
