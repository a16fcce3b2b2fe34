// Finds the methods that must be renamed together. Some servers rename a method but not its overrides.
import type { Call } from "../engine/call.js";
import type { ServerLocation } from "../lsp/types.js";
import { type Indexed, withIndex } from "../outline/indexed.js";
import { syntaxOutline } from "../outline/outline-of.js";
import type { Target } from "../resolve/target.js";
import type { NameUse } from "./text-matches.js";

export interface Overrides {
  /** What it overrides, what overrides it, and their overrides in turn. */
  inherited: NameUse[];
  /** Methods that match the same interface only structurally, which may be a coincidence. */
  byShape: NameUse[];
  gaps: string[];
}

/** Empty unless one of the declarations is a method. */
export async function overridesOf(
  call: Call,
  name: string,
  declarations: readonly ServerLocation[],
): Promise<Overrides> {
  const methods = (await Promise.all(declarations.map((each) => methodAt(call, each)))).flat();
  if (methods.length === 0) return { inherited: [], byShape: [], gaps: [] };
  const found = await withIndex(call, {}, async (index) => {
    const own = methods.flatMap(({ path, handle }) => index.targetOf(path, handle) ?? []);
    const { inherited, byShape } = familyOf(index, name, own);
    return {
      inherited: await namesOf(index, inherited),
      byShape: await namesOf(index, byShape),
      gaps: index.view.gaps.map((gap) => `overrides may be missing: ${gap}`),
    };
  });
  return found.ok ? found.value : { inherited: [], byShape: [], gaps: [`overrides are unknown: ${found.reason}`] };
}

async function methodAt(call: Call, { absolute, start }: ServerLocation) {
  const file = call.snapshot.tryRead(absolute);
  const unit = file.ok ? (await syntaxOutline(call, file.value)).around(start.line, start.column)[0] : undefined;
  return file.ok && unit?.role === "method" ? [{ path: file.value.path, handle: unit.handle }] : [];
}

function familyOf(index: Indexed, name: string, own: readonly Target[]) {
  const { dispatch } = index.edges;
  const relations = (a: Target, b: Target) => [dispatch.relationOf(a, b), dispatch.relationOf(b, a)];
  const isOwn = ({ path, position }: Target) => own.some((each) => each.path === path && each.position === position);
  const others = new Set<Target>(index.view.store.named(name).filter((each) => each.name === name && !isOwn(each)));
  const family = [...own];
  for (const member of family) {
    for (const other of others) {
      if (relations(member, other).some((relation) => relation?.isDeclared) && others.delete(other)) family.push(other);
    }
  }
  const byShape = [...others].filter((other) => family.some((member) => relations(member, other).some(Boolean)));
  return { inherited: family.slice(own.length), byShape };
}

async function namesOf(index: Indexed, methods: readonly Target[]): Promise<NameUse[]> {
  const names: NameUse[] = [];
  for (const { path, position } of methods) {
    const outline = await index.outlineOf(path);
    const unit = outline?.units[position];
    if (outline && unit)
      names.push({ file: outline.file, name: unit.name, ...outline.file.lines.positionAt(unit.nameAt) });
  }
  return names;
}
