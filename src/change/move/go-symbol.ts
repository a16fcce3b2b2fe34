// Moves a Go declaration to another file of its package. Uses stay the same; only the two files' imports change.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { covers, type Span } from "../../model/lines.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import { slotOf } from "../../syntax/flow-facts.js";
import type { Location } from "../../workspace/fence.js";
import { SourceFile } from "../../workspace/source-file.js";
import { checkDeclaredAlone, linesOf } from "../edit/delete.js";
import { withRemovalsJoined } from "../edit/plan-edits.js";
import { EditSite } from "../edit/site.js";
import { nodesOfType } from "../nodes.js";
import { editedFile, newFile, type Plan, refusal, type Splice, spliced } from "../plan.js";
import { pathExists } from "../writer/permission.js";

const PACKAGE_CLAUSE = /^package \w+/m;
const BUILD_CONSTRAINT = /^\/\/go:build .*/m;
/** File name suffixes that act as build constraints. */
const CONSTRAINING_NAME =
  /(_(linux|darwin|windows|\w*bsd|js|wasm|wasip1|android|ios|plan9|solaris|amd64|arm64|arm|386|test))*\.go$/;

interface ImportSpec extends Span {
  text: string;
  name: string;
}

async function importsIn(call: Call, file: SourceFile): Promise<ImportSpec[]> {
  return (await nodesOfType(call, file, /^import_spec$/)).map((span) => {
    const text = file.text.slice(span.start, span.end);
    const [, alias, name = ""] = /^([\w.]+)?\s*["`](?:.*?\/)??(?:go-)?(\w+)(?:-go)?(?:[./]v\d+)?["`]$/.exec(text) ?? [];
    return { ...span, text, name: alias ?? name };
  });
}

export async function planGoSymbolMove(call: Call, target: Located, to: Location): Promise<Plan> {
  const site = new EditSite(call, target);
  const { file, unit, body } = site;
  const refuse = (problem: string) =>
    refusal(`${unit.handle} cannot move to ${to.path}: ${problem}`, "Make this move by hand.");
  const constraint = BUILD_CONSTRAINT.exec(file.text)?.[0];
  const header = `${constraint ? `${constraint}\n\n` : ""}${PACKAGE_CLAUSE.exec(file.text)?.[0]}\n`;
  const isNew = !pathExists(to.absolute);
  const destination = isNew ? new SourceFile(to.path, to.absolute, header) : call.snapshot.read(to.path);
  const buildOf = ({ absolute, text }: SourceFile) =>
    [
      path.dirname(absolute),
      PACKAGE_CLAUSE.exec(text)?.[0],
      BUILD_CONSTRAINT.exec(text)?.[0],
      CONSTRAINING_NAME.exec(absolute)?.[0],
    ].join();
  if (buildOf(file) !== buildOf(destination)) throw refuse("that file has another package or other build constraints");
  checkDeclaredAlone(site);
  const declaration = standaloneText(site);
  if (declaration === undefined) throw refuse("it depends on its place in a group of declarations");

  const [own, theirs] = await Promise.all([importsIn(call, file), importsIn(call, destination)]);
  const unknown = own.find(({ name }) => name === "" || name === "." || name === "C");
  if (unknown) throw refuse(`which names come from ${unknown.text} is not known`);
  const flow = target.outline.facts?.flow;
  const isLocal = (start: number) =>
    flow?.uses.some(
      (use) =>
        use.start === start &&
        ["local", "parameter", "self"].includes(flow.places[slotOf(flow, use.place)]?.kind ?? ""),
    );
  const qualifiers = (await nodesOfType(call, file, /^(package_)?identifier$/)).filter(
    ({ start, end }) => file.text[end] === "." && !isLocal(start),
  );
  const isUsed = ({ name }: ImportSpec, isMoved: boolean) =>
    qualifiers.some((each) => site.textOf(each) === name && covers(body, each) === isMoved);
  const needed = own.filter((spec) => isUsed(spec, true));
  const clash = needed.find((spec) => theirs.some(({ name, text }) => name === spec.name && text !== spec.text));
  if (clash) throw refuse(`it uses ${clash.name}, which means something else there`);

  const removals = await withoutImports(
    call,
    file,
    own,
    needed.filter((spec) => !isUsed(spec, false)),
  );
  const missing = needed.filter((spec) => !theirs.some(({ text }) => text === spec.text));
  const { length } = destination.text;
  const appended = {
    start: length,
    end: length,
    text: `${destination.text.endsWith("\n") ? "" : "\n"}\n${declaration}\n`,
  };
  const additions = [...withImports(destination, theirs, missing), appended];
  const files = [
    editedFile(file, withRemovalsJoined([...removals, { ...linesOf(site), text: "" }])),
    isNew ? newFile(to, spliced(destination, additions), file) : editedFile(destination, additions),
  ];
  return { title: `move ${unit.handle} to ${to.path}`, files };
}

/** The declaration as a statement of its own. A member of `var ( … )` gains the keyword and loses its indentation. */
function standaloneText(site: EditSite): string | undefined {
  const { unit, body, outline, prefix, indent } = site;
  const group = outline.facts?.statements.find((each) => covers(each, unit));
  if (prefix || !group) return undefined;
  if (!indent) return site.textOf(body);
  const [keyword] = /^\w+/.exec(site.textOf(group)) ?? [];
  // A constant without a value repeats the one above it, and `iota` counts the lines.
  const members = outline.units.filter((each) => each.parent === undefined && covers(group, each));
  const isPositional = members.some((each) => !site.textOf(each).includes("=") || /\biota\b/.test(site.textOf(each)));
  const hasLongString = site
    .textOf(unit)
    .split("\n")
    .some((line) => line.split("`").length % 2 === 0);
  if ((keyword === "const" && isPositional) || hasLongString) return undefined;
  const text = `${site.textOf({ ...body, end: unit.start })}${keyword} ${site.textOf({ ...body, start: unit.start })}`;
  return text.replaceAll(`\n${indent}`, "\n");
}

/** Removes imports, and any `import` declaration that becomes empty. */
async function withoutImports(
  call: Call,
  file: SourceFile,
  all: ImportSpec[],
  unused: ImportSpec[],
): Promise<Splice[]> {
  const { lines, text } = file;
  const declarations = await nodesOfType(call, file, /^import_declaration$/);
  return unused.map((spec) => {
    const emptied = declarations.find(
      (each) => covers(each, spec) && all.every((other) => !covers(each, other) || unused.includes(other)),
    );
    const span = emptied ?? spec;
    const [start, end] = [lines.startOf(lines.lineAt(span.start)), lines.startOf(lines.lineAt(span.end) + 1)];
    return { start: emptied && text.endsWith("\n\n", start) ? start - 1 : start, end, text: "" };
  });
}

function withImports(
  { text, lines }: SourceFile,
  present: readonly ImportSpec[],
  missing: readonly ImportSpec[],
): Splice[] {
  const grouped = present.filter(({ start }) => /^\s+$/.test(text.slice(lines.startOf(lines.lineAt(start)), start)));
  const [last, first] = [grouped.at(-1), missing[0]];
  if (!first) return [];
  if (last) {
    return missing.map((spec) => {
      const next = grouped.find((other) => other.text > spec.text);
      const start = lines.startOf(next ? lines.lineAt(next.start) : lines.lineAt(last.end) + 1);
      return { start, end: start, text: `\t${spec.text}\n` };
    });
  }
  const start = lines.endOf(lines.lineAt(present.at(-1)?.end ?? text.search(PACKAGE_CLAUSE)));
  const list = missing.length === 1 ? first.text : `(\n${missing.map((spec) => `\t${spec.text}\n`).join("")})`;
  return [{ start, end: start, text: `${present.length > 0 ? "" : "\n"}\nimport ${list}` }];
}
