// A rename without a language server. It holds only where the index resolves every use exactly.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { type Outline, syntaxOutline } from "../../entries/outline.js";
import { coveredBy } from "../../entries/references/cross-check.js";
import { overridesOf } from "../../entries/references/overrides.js";
import { isQuoted, type NameUse, sortMatches, usesInWorkspace } from "../../entries/references/text-matches.js";
import type { ProposedChange, TextEdit } from "../../lsp/types.js";
import { groupBy } from "../../model/collections.js";
import { holds } from "../../model/lines.js";
import type { Outcome } from "../../model/result.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import { nodesOfType } from "../nodes.js";
import { listPlaces, usesOf } from "../uses.js";

/** In `{ a }`, one word is both a key and a value. */
const SHORTHAND = /^shorthand_/;

type ByIndex = Outcome<{ change: ProposedChange; mentions: NameUse[] }>;

const doubt = (what: string, uses: readonly NameUse[]): ByIndex => ({
  ok: false,
  reason: `${what}: ${listPlaces(uses.map(({ file, line }) => ({ path: file.path, line })))}`,
});

export async function renameByIndex(call: Call, target: NameUse, newName: string): Promise<ByIndex> {
  const { file, name } = target;
  const outline = await syntaxOutline(call, file);
  const unit = outline.units.find((each) => each.category === "symbol" && each.nameAt === file.lines.offsetAt(target));
  const twins = outline.units.filter((each) => unit && splitHandle(each.handle).path === splitHandle(unit.handle).path);
  const definitions = twins.map((each) => ({ outline, unit: each }));
  const edges = unit && (await usesOf(call, definitions));
  if (!unit || !edges) return { ok: false, reason: "the index does not have its definition" };

  const spots = edges.map(({ path, line, column, confidence }) => ({
    file: call.snapshot.read(path),
    name,
    line,
    column,
    confidence,
  }));
  const inexact = spots.filter(({ confidence }) => confidence !== "exact");
  if (inexact.length > 0) return doubt("these may or may not be uses", inexact);
  const declarations = [...twins, ...constructorsOf(outline, unit)].map(({ nameAt }) => ({
    file,
    name,
    ...file.lines.positionAt(nameAt),
  }));
  // A use through an alias has another name, and stays.
  const sites = [...declarations, ...spots].filter((site) =>
    site.file.text.startsWith(name, site.file.lines.offsetAt(site)),
  );
  const edits = sites.map(
    ({ file, line, column }): TextEdit => ({
      absolute: file.absolute,
      start: { line, column },
      end: { line, column: column + name.length },
      text: newName,
    }),
  );

  const { inherited, byShape, gaps } = await overridesOf(call, name, edits.slice(0, 1));
  if (inherited.length + byShape.length > 0)
    return doubt("other methods must keep its name", [...inherited, ...byShape]);
  if (unit.decorators?.some((each) => /override/i.test(each)) || /\boverride\b/.test(unit.signature ?? "")) {
    return { ok: false, reason: "it overrides a method that is not in the project" };
  }
  const shorthands = await shorthandsAmong(call, sites);
  if (shorthands.length > 0) return doubt("it also names a key", shorthands);
  const matches = await sortMatches(call, target, await usesInWorkspace(call, target));
  const [gap] = [...gaps, ...matches.gaps];
  if (gap) return { ok: false, reason: gap };
  const isEdited = coveredBy(edits);
  const others = matches.code.filter((use) => !isEdited(use.file.absolute, use));
  const named = others.filter((use) => sites.some((site) => site.file === use.file) && isWholeString(use));
  if (named.length > 0) return doubt("a string may refer to it", named);

  // Java wants a public class in a file of its name.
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

async function shorthandsAmong(call: Call, sites: readonly NameUse[]): Promise<NameUse[]> {
  const found: NameUse[] = [];
  for (const [file, inFile] of groupBy(sites, (site) => site.file)) {
    const spans = await nodesOfType(call, file, SHORTHAND);
    found.push(...inFile.filter((site) => spans.some((span) => holds(span, file.lines.offsetAt(site)))));
  }
  return found;
}
