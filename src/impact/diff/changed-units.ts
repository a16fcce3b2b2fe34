// What differs between two versions of a file, unit by unit.
import { withoutLayout } from "../../guard/ledger/fingerprint.js";
import { groupBy, without } from "../../model/collections.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import type { Version } from "./version.js";

export type ChangeKind = "added" | "removed" | "renamed" | "modified" | "signature";

export interface Side {
  version: Version;
  unit: Unit;
}

export interface UnitChange {
  change: ChangeKind;
  before?: Side;
  after?: Side;
  /** For an added or removed unit, its code without its name. */
  anonymous?: string;
}

export interface FileDiff {
  units: UnitChange[];
  /** Code outside every unit differs. */
  isTopChanged: boolean;
  /** The names whose import was added, removed or changed. */
  rebound: string[];
  /** The names that are no longer imported. */
  unbound: string[];
  /** The names that are no longer exported. */
  unexported: string[];
}

export function diffOf(before: Version | undefined, after: Version | undefined): FileDiff {
  const pairs = matched(before?.facts.units ?? [], after?.facts.units ?? []);
  const [oldUnits, newUnits] = [listed(before, new Set(pairs.values())), listed(after, new Set(pairs.keys()))];
  const [oldCode, newCode] = [before?.codeOf(oldUnits), after?.codeOf(newUnits)];
  const units: UnitChange[] = [];
  for (const unit of newUnits) {
    const old = pairs.get(unit);
    const now = after && { version: after, unit };
    if (!old || !before) units.push({ change: "added", after: now, anonymous: withoutName(unit, newCode?.get(unit)) });
    else if (oldCode?.get(old) !== newCode?.get(unit)) {
      const isSame = withoutLayout(before.signatureOf(old)) === withoutLayout(after?.signatureOf(unit) ?? "");
      const change = isCallable(unit) && !isSame ? "signature" : "modified";
      units.push({ change, before: { version: before, unit: old }, after: now });
    }
  }
  const kept = new Set(pairs.values());
  for (const unit of oldUnits) {
    if (!before || kept.has(unit)) continue;
    units.push({
      change: "removed",
      before: { version: before, unit },
      anonymous: withoutName(unit, oldCode?.get(unit)),
    });
  }
  const [oldBindings, newBindings] = [before?.bindings ?? [], after?.bindings ?? []];
  const gone = without(oldBindings, newBindings, ({ key }) => key);
  const come = without(newBindings, oldBindings, ({ key }) => key);
  const passedOn = gone.filter(({ isPassedOn }) => isPassedOn);
  const exports = new Set(after?.exports);
  const isTopChanged =
    (oldCode?.get(undefined) ?? "") !== (newCode?.get(undefined) ?? "") ||
    passedOn.length > 0 ||
    [...gone, ...come].some(({ isOpaque }) => isOpaque);
  return {
    units,
    isTopChanged,
    rebound: [...gone, ...come].map(({ local }) => local),
    unbound: gone.map(({ local }) => local).filter((name) => !newBindings.some(({ local }) => local === name)),
    unexported: [
      ...(before?.exports.filter((name) => !exports.has(name)) ?? []),
      ...passedOn.map(({ local }) => local),
    ],
  };
}

/**
 * Maps each new unit to its old version. Same-named units have a hash of their text in the handle, so they pair in
 * order.
 */
function matched(before: readonly Unit[], after: readonly Unit[]): Map<Unit, Unit> {
  const pairs = new Map<Unit, Unit>();
  const isCandidate = ({ category, minor }: Unit) => category === "symbol" || (category === "callback" && !minor);
  let left = before.filter(isCandidate);
  const pathOf = ({ handle }: Unit) => splitHandle(handle).path;
  for (const keyOf of [({ handle }: Unit) => handle, (unit: Unit) => `${pathOf(unit)} ${unit.signature}`, pathOf]) {
    const groups = groupBy(left, keyOf);
    for (const unit of after.filter((each) => isCandidate(each) && !pairs.has(each))) {
      const old = groups.get(keyOf(unit))?.shift();
      if (old) pairs.set(unit, old);
    }
    left = [...groups.values()].flat().sort((a, b) => a.start - b.start);
  }
  return pairs;
}

/**
 * The paired units, and the outermost added or removed ones. One inside a function counts as a change of that function.
 */
function listed(version: Version | undefined, paired: ReadonlySet<Unit>): Set<Unit> {
  const isOutermost = (unit: Unit) => {
    for (let parent = version?.parentOf(unit); parent; parent = version?.parentOf(parent)) {
      if (parent.category !== "region" && (parent.role !== "type" || !paired.has(parent))) return false;
    }
    return unit.category === "symbol" || (unit.category === "callback" && !unit.minor);
  };
  return new Set(version?.facts.units.filter((unit) => paired.has(unit) || isOutermost(unit)));
}

function withoutName({ name, category }: Unit, code = ""): string | undefined {
  return category === "symbol"
    ? code
        .split(" ")
        .map((token) => (token === name ? "" : token))
        .join(" ")
    : undefined;
}

const isCallable = ({ category, role }: Unit) => category === "symbol" && role !== "type" && role !== "value";

/** A removed unit and an added one with the same code count as a rename or a move. */
export function withRenames(changes: readonly UnitChange[]): UnitChange[] {
  const removed = groupBy(
    changes.filter(({ change, anonymous }) => change === "removed" && anonymous),
    ({ anonymous }) => anonymous,
  );
  const outcomes = new Map<UnitChange, UnitChange[]>();
  for (const added of changes.filter(({ change }) => change === "added")) {
    const isKin = ({ before }: UnitChange) =>
      before?.unit.name === added.after?.unit.name || before?.version.file.path === added.after?.version.file.path;
    const old = removed.get(added.anonymous)?.find((each) => !outcomes.has(each) && isKin(each));
    if (old) outcomes.set(added, [{ change: "renamed", before: old.before, after: added.after }]).set(old, []);
  }
  return changes.flatMap((each) => outcomes.get(each) ?? [each]);
}
