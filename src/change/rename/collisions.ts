// Checks that the new name is free. Most servers do not, and the result may compile with a different meaning.
import type { Call } from "../../engine/call.js";
import type { TextEdit } from "../../lsp/types.js";
import { groupBy, itemAt } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import type { Outline } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import type { Target } from "../../resolve/target.js";
import { isInside, linkOf } from "../../resolve/values.js";
import type { Unit } from "../../syntax/facts.js";
import { type FlowFacts, type FunctionId, slotOf, TOP_LEVEL } from "../../syntax/flow-facts.js";
import { refusal } from "../plan.js";
import { withWholeIndex } from "../uses.js";

interface Renamed {
  outline: Outline;
  offsets: ReadonlySet<number>;
  name: string;
  newName: string;
}

export async function checkNoCollision(call: Call, edits: readonly TextEdit[], name: string, newName: string) {
  for (const [absolute, inFile] of groupBy(edits, (edit) => edit.absolute)) {
    const read = call.snapshot.tryRead(absolute);
    if (!read.ok) continue;
    const outline = await syntaxOutline(call, read.value);
    const offsets = new Set(inFile.map(({ start }) => read.value.lines.offsetAt(start)));
    const renamed = { outline, offsets, name, newName };
    const declared = outline.units.filter(({ category, nameAt }) => category === "symbol" && offsets.has(nameAt));
    const offset =
      siblingOf(renamed, declared)?.nameAt ?? (outline.facts && variableAround(renamed, outline.facts.flow));
    const place =
      offset === undefined
        ? ((await inPackage(call, renamed, declared)) ?? (await inHierarchy(call, renamed, declared)))
        : `${read.value.path}:${read.value.lines.lineAt(offset)}`;
    if (place)
      throw refusal(
        `${name} cannot be renamed: ${newName} collides with that name at ${place}`,
        "Choose another name.",
      );
  }
}

function siblingOf(
  { outline, newName }: Pick<Renamed, "outline" | "newName">,
  declared: readonly Unit[],
): Unit | undefined {
  return outline.units.find(
    ({ category, name, parent, owner }) =>
      category === "symbol" &&
      name === newName &&
      declared.some((unit) => unit.parent === parent && unit.owner === owner),
  );
}

/** Finds a variable or import with the new name that is in the same scope, would shadow a use, or would be shadowed. */
function variableAround({ offsets, name, newName }: Renamed, flow: FlowFacts): number | undefined {
  const slots = [...flow.places.entries()].filter(([, { kind }]) => kind !== "field");
  const usesOf = (slot: number) =>
    flow.uses.filter(({ place }) => slotOf(flow, place) === slot).map(({ start }) => start);
  const isNested = (inner: FunctionId, outer: FunctionId): boolean =>
    inner === outer || (inner !== TOP_LEVEL && isNested(itemAt(flow.functions, inner).parent, outer));
  const hides = (inner: number, outer: number) => {
    const [{ owner }, { owner: around }] = [itemAt(flow.places, inner), itemAt(flow.places, outer)];
    const isUsedInside = () => usesOf(outer).some((offset) => holds(itemAt(flow.functions, owner), offset));
    return owner === around || (isNested(owner, around) && isUsedInside());
  };
  const renamed = slots.filter(
    ([slot, place]) => place.name === name && [place.at, ...usesOf(slot)].some((offset) => offsets.has(offset)),
  );
  const taken = slots.find(
    ([other, place]) => place.name === newName && renamed.some(([slot]) => hides(slot, other) || hides(other, slot)),
  );
  return taken?.[1].at;
}

/** For languages in which files see each other's top-level names without an import. */
async function inPackage(call: Call, { outline, newName }: Renamed, declared: readonly Unit[]) {
  const language = call.engine.languages.of(outline.file);
  const topLevel = declared.filter(({ parent }) => parent === undefined);
  const neighbours =
    language && topLevel.length > 0 ? call.engine.modules(call.snapshot).neighbours(language, outline.file.path) : [];
  for (const path of neighbours) {
    const read = call.snapshot.tryRead(path);
    if (!read.ok || !read.value.text.includes(newName)) continue;
    const other = await syntaxOutline(call, read.value);
    const unit = siblingOf({ outline: other, newName }, topLevel);
    if (unit) return `${path}:${unit.startLine}`;
  }
  return undefined;
}

/** A renamed method must not start to override a base type's member, or be overridden in a subtype. */
async function inHierarchy(call: Call, { outline, name, newName }: Renamed, declared: readonly Unit[]) {
  const methods = declared.filter(({ role }) => role === "method");
  if (methods.length === 0) return undefined;
  return withWholeIndex(call, (index) => {
    const { resolver } = index.edges;
    const members = (method: Target, named: string) =>
      resolver.typesOf(method).flatMap((type) => resolver.evaluator.membersOf(type, named).filter(isInside));
    const own = methods.flatMap(({ handle }) => index.targetOf(outline.file.path, handle) ?? []);
    const [inherited] = own.flatMap((method) => members(method, newName));
    if (inherited) {
      const unit = inherited.file.units[linkOf(inherited).units?.[0] ?? -1];
      return unit ? `${inherited.file.path}:${unit.startLine}` : `a field in ${inherited.file.path}`;
    }
    const derived = index.view.store
      .named(newName)
      .filter((other) => other.name === newName && other.role === "method")
      .find((other) =>
        members(other, name).some((member) =>
          own.some(({ path, position }) => member.file.path === path && linkOf(member).units?.includes(position)),
        ),
      );
    return derived && `${derived.path} in ${derived.handle}`;
  });
}
