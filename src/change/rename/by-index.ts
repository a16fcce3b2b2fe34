// Renames without a language server, which is allowed only if the index resolves every use exactly.
import path from "node:path";
import { coveredBy } from "../../confirm/verdict.js";
import type { Call } from "../../engine/call.js";
import type { ProposedChange, TextEdit } from "../../lsp/types.js";
import type { Outcome } from "../../model/result.js";
import type { Outline } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { overridesOf } from "../../references/overrides.js";
import { isQuoted, type NameUse, sortMatches, usesInWorkspace } from "../../references/text-matches.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import { usesInNodes } from "../nodes.js";
import { listUses, usesOf } from "../uses.js";

/** In `{ a }`, one word is both a key and a value. */
const SHORTHAND = /^shorthand_/;

type ByIndex = Outcome<{ change: ProposedChange; mentions: NameUse[] }>;

const doubt = (what: string, uses: readonly NameUse[]): ByIndex => ({
  ok: false,
  reason: `${what}: ${listUses(uses)}`,
});

export const editAt = ({ file, line, column, name }: NameUse, text: string): TextEdit => ({
  absolute: file.absolute,
  start: { line, column },
  end: { line, column: column + name.length },
  text,
});

/** Undefined if the index has no definition at that position. */
async function occurrencesOf(call: Call, target: NameUse) {
  const { file, name } = target;
  const outline = await syntaxOutline(call, file);
  const unit = outline.units.find((each) => each.category === "symbol" && each.nameAt === file.lines.offsetAt(target));
  if (!unit) return undefined;
  const twins = outline.units.filter((each) => splitHandle(each.handle).path === splitHandle(unit.handle).path);
  const edges = await usesOf(
    call,
    twins.map((each) => ({ outline, unit: each })),
  );
  if (!edges) return undefined;
  const uses = edges.map(({ path, line, column, confidence }) => ({
    file: call.snapshot.read(path),
    name,
    line,
    column,
    confidence,
  }));
  const declarations = [...twins, ...constructorsOf(outline, unit)].map(({ nameAt }) => ({
    file,
    name,
    ...file.lines.positionAt(nameAt),
  }));
  // A use through an alias has another name, and needs no edit.
  const exact = [...declarations, ...uses.filter(({ confidence }) => confidence === "exact")].filter((use) =>
    use.file.text.startsWith(name, use.file.lines.offsetAt(use)),
  );
  const inexact = uses.filter(({ confidence }) => confidence !== "exact");
  return { unit, exact, inexact, shorthands: await usesInNodes(call, exact, SHORTHAND) };
}

/**
 * Splits matches into the `exact` uses, which are safe to rename, and the `open` ones that the index cannot rule out.
 */
export async function classifyByIndex(call: Call, target: NameUse, matches: readonly NameUse[]) {
  const found = matches.length > 0 ? await occurrencesOf(call, target) : undefined;
  if (!found) return { exact: [], open: [...matches] };
  const among = (uses: readonly NameUse[]) => {
    const isCovered = coveredBy(uses.map((use) => editAt(use, "")));
    return (use: NameUse) => isCovered(use.file.absolute, use);
  };
  const isPlain = among(found.exact.filter((use) => !found.shorthands.includes(use)));
  const isPossible = among([...found.exact, ...found.inexact]);
  const open: NameUse[] = [];
  for (const use of matches.filter((each) => !isPlain(each))) {
    if (isPossible(use) || (await isBeyondIndex(call, use))) open.push(use);
  }
  return { exact: matches.filter(isPlain), open };
}

/** Whether the index could have missed a match: it covers neither files with parse errors nor method declarations. */
async function isBeyondIndex(call: Call, use: NameUse): Promise<boolean> {
  const { facts, units } = await syntaxOutline(call, use.file);
  const offset = use.file.lines.offsetAt(use);
  return !facts || facts.errors.length > 0 || units.some(({ role, nameAt }) => role === "method" && nameAt === offset);
}

export async function renameByIndex(call: Call, target: NameUse, newName: string): Promise<ByIndex> {
  const { file, name } = target;
  const found = await occurrencesOf(call, target);
  if (!found) return { ok: false, reason: "the index does not have its definition" };
  const { unit, exact: sites, inexact, shorthands } = found;
  if (inexact.length > 0) return doubt("these may or may not be uses", inexact);
  const edits = sites.map((site) => editAt(site, newName));

  const { inherited, byShape, gaps } = await overridesOf(call, name, edits.slice(0, 1));
  if (inherited.length + byShape.length > 0)
    return doubt("other methods must keep its name", [...inherited, ...byShape]);
  if (unit.decorators?.some((each) => /override/i.test(each)) || /\boverride\b/.test(unit.signature ?? "")) {
    return { ok: false, reason: "it overrides a method that is not in the project" };
  }
  if (shorthands.length > 0) return doubt("it also names a key", shorthands);
  const matches = await sortMatches(call, target, await usesInWorkspace(call, target));
  const [gap] = [...gaps, ...matches.gaps];
  if (gap) return { ok: false, reason: gap };
  const isEdited = coveredBy(edits);
  const others = matches.code.filter((use) => !isEdited(use.file.absolute, use));
  const named = others.filter(
    (use) => sites.some((site) => site.file === use.file) && isWholeString(use) && use.line !== target.line,
  );
  if (named.length > 0) return doubt("a string may refer to it", named);

  // Java requires a public class to be in a file of its name.
  const isFileName = unit.parent === undefined && path.basename(file.path) === `${name}.java`;
  const to = path.join(path.dirname(file.absolute), `${newName}.java`);
  const fileOperations = isFileName ? [{ type: "rename" as const, absolute: file.absolute, to }] : [];
  return {
    ok: true,
    value: { change: { edits, fileOperations }, mentions: [...matches.mentions, ...others.filter(isQuoted)] },
  };
}

function constructorsOf(outline: Outline, type: Unit): Unit[] {
  return outline.units.filter(
    (each) => each.isConstructor && each.name === type.name && outline.parentOf(each) === type,
  );
}

function isWholeString({ file, line, column, name }: NameUse): boolean {
  const text = file.lines.slice(line);
  return /^(["'`])\1$/.test(`${text[column - 2]}${text[column - 1 + name.length]}`);
}
