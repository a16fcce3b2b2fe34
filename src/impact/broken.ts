// The uses that a change breaks and did not touch.
import { passesByName } from "../guard/edit/signatures.js";
import type { Confidence } from "../model/entry.js";
import type { Spot } from "../resolve/edge.js";
import { isDistinctive } from "../resolve/linked-files.js";
import { splitHandle } from "../syntax/handles.js";
import { type Dangling, danglingImports, danglingUses, type Gone } from "./dangling.js";
import type { Side, UnitChange } from "./diff/changed-units.js";
import type { CodeChange } from "./diff/code-change.js";
import { signatureChange } from "./diff/signature-change.js";
import type { Project } from "./project.js";
import type { Dependents } from "./reach/dependents.js";
import type { Node } from "./reach/rules.js";
import { nodeAt } from "./reach/sites.js";

export interface Breakage extends Spot {
  confidence: Confidence;
  reason: string;
  /** Only its types may be wrong, so it is dropped if a language server finds no new error there. */
  isOnlyTyped?: boolean;
}

/** `seeds` has the units that contain a reference to removed code, or may do so. */
export async function breakagesOf(dependents: Dependents, change: CodeChange) {
  const { project } = dependents;
  const breakages: Breakage[] = [];
  const seeds: Node[] = [];
  const add = (uses: readonly Dangling[], gone: Gone, reason: string) => {
    for (const { position, ...use } of uses) {
      seeds.push(nodeAt(project, use.path, position));
      if (isWorthListing(project, use, gone)) breakages.push({ ...use, reason });
    }
  };
  for (const each of change.units) {
    const { before, after } = each;
    if (before && each.change === "signature" && after)
      breakages.push(...(await callsToRecheck(dependents, change, before, after)));
    if (before?.unit.category !== "symbol" || !["removed", "renamed"].includes(each.change)) continue;
    add(danglingUses(project, goneOf(before)), goneOf(before), `${before.unit.handle} is ${fateOf(each)}`);
  }
  for (const { file, diff } of change.files) {
    const home = file.before?.path ?? file.path;
    const isAway = file.status === "removed" || file.status === "renamed";
    if (isAway)
      add(
        danglingImports(project, home),
        { home, name: "" },
        `${home} is ${file.status === "removed" ? "removed" : "moved"}`,
      );
    for (const name of new Set(diff?.unexported))
      add(danglingUses(project, { home, name }), { home, name }, `${name} is no longer exported`);
    for (const name of new Set(diff?.unbound)) {
      const linked = project.files.at(file.path);
      const unbound = (linked?.sitesNamed(name) ?? [])
        .filter(
          (site) =>
            linked?.link(site[0]).kind === "global" &&
            project.edges.resolver.resolve(linked, site).targets.length === 0,
        )
        .map(
          ([, , line, column, position]): Dangling => ({
            path: file.path,
            line,
            column,
            position,
            confidence: "likely",
          }),
        );
      add(unbound, { home, name }, `${name} is no longer imported`);
    }
  }
  return { breakages, seeds };
}

/** A name-only use is listed if the name is distinctive, or is unique and its file is imported there. */
function isWorthListing(
  project: Project,
  { path, confidence }: Omit<Breakage, "reason">,
  { home, name }: Gone,
): boolean {
  if (confidence !== "name-only" || isDistinctive(name)) return true;
  const isAlone = project.files.store.named(name).every((each) => each.path === home);
  return isAlone && (path === home || project.imports.importersOf(home).includes(path));
}

function goneOf({ version, unit }: Side): Gone {
  const parent = version.parentOf(unit);
  return {
    home: version.file.path,
    name: unit.name,
    owner: unit.owner ?? (parent?.role === "type" ? parent.name : undefined),
  };
}

function fateOf({ before, after }: UnitChange): string {
  if (!after) return "removed";
  return after.unit.name === before?.unit.name
    ? `moved to ${after.version.file.path}`
    : `renamed to ${after.unit.name}`;
}

/** The calls that were written for the old signature. */
async function callsToRecheck(
  dependents: Dependents,
  change: CodeChange,
  before: Side,
  after: Side,
): Promise<Breakage[]> {
  const { project } = dependents;
  const { handle } = after.unit;
  const target = project.index.targetOf(after.version.file.path, handle);
  const { breaksAll, renamed, retyped } = signatureChange(before, after);
  if (!target || !(breaksAll || retyped || renamed.length > 0)) return [];
  const reason = `${splitHandle(handle).path} has another signature`;
  const otherTypes = `${splitHandle(handle).path} has other types`;
  const calls = (await dependents.usesOf(target)).edges.filter(
    (edge) => edge.usage === "call" && edge.basis !== "related method" && isWorthListing(project, edge, goneOf(after)),
  );
  const isUntouched = untouchedIn(change);
  const broken: Breakage[] = [];
  for (const { path, line, column, confidence } of calls) {
    const source = project.sourceOf(path);
    const facts = source && (await project.index.call.engine.syntax.factsOf(source));
    if (!source) continue;
    const at = source.lines.offsetAt({ line, column });
    const call = facts?.ok ? facts.value.flow.calls.find(({ nameAt }) => nameAt === at) : undefined;
    const text = source.text.slice(at, call?.end ?? source.lines.endOf(line));
    const fails = breaksAll || passesByName(text, renamed);
    const isMistyped = retyped === "arguments" || (retyped === "result" && call?.usage !== "discarded");
    if (!isUntouched(path, text)) continue;
    if (fails) broken.push({ path, line, column, confidence, reason });
    else if (isMistyped) broken.push({ path, line, column, confidence, reason: otherTypes, isOnlyTyped: true });
  }
  // In a language with overloads, an old call may now match none of them.
  const lost = danglingUses(project, goneOf(before)).filter(({ confidence }) => confidence !== "name-only");
  return [...broken, ...lost.map(({ position, ...use }) => ({ ...use, reason }))];
}

/** A call is untouched where its file had the same text, though the rest of its line may be new. */
function untouchedIn({ files }: CodeChange): (path: string, call: string) => boolean {
  const bare = (text: string) => text.replace(/\s+|,(?=\s*\))/g, "");
  const earlier = new Map(files.map(({ file }) => [file.path, bare(file.before?.text ?? "")]));
  return (path, call) => earlier.get(path)?.includes(bare(call)) ?? true;
}
