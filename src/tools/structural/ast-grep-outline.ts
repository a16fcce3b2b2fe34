import { type Call, surroundingsOf } from "../../engine/call.js";
import { lineRange } from "../../findings/describe.js";
import { groupBy, remember } from "../../model/collections.js";
import type { Hit, Provenance, ReadArguments } from "../../model/entry.js";
import { type Result, resultWith } from "../../model/result.js";
import { clip, count } from "../../model/text.js";
import type { Outline, OutlineUnit } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { Dialects } from "../../search/ast-grep/dialects.js";
import { type OutlineItem, type OutlineOptions, outlineFiles } from "../../search/ast-grep/outline.js";
import { namedFiles } from "../common/arguments.js";
import { renderPage } from "../common/paging.js";
import { GLOBS, LIMIT, OFFSET, PATHS, TEXT } from "../common/parameters.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { fewGaps, selectFiles, whyNoFiles } from "./selection.js";

const DEFAULT_LIMIT = 300;
const LONGEST_SIGNATURE = 140;

const parameters = {
  type: "object",
  properties: {
    paths: PATHS,
    lang: TEXT,
    items: { type: "string", enum: ["auto", "structure", "exports", "imports", "all"] },
    view: { type: "string", enum: ["auto", "names", "signatures", "digest", "expanded"] },
    type: { type: "array", items: { type: "string" }, description: "class, function, …" },
    match: { type: "string", description: "Regex" },
    pubMembers: { type: "boolean" },
    globs: GLOBS,
    noIgnore: { type: "boolean" },
    limit: LIMIT,
    offset: OFFSET,
  },
  required: ["paths"],
  additionalProperties: false,
} as const;

export interface OutlineEntry extends Omit<OutlineItem, "members">, Pick<Hit, "path" | "readEnclosing"> {
  /** For `read_symbol`. Absent for what Sightline does not list, such as an import. */
  handle?: string;
  read: ReadArguments;
  provenance: Provenance;
  members: OutlineEntry[];
}

export interface AstGrepOutlineResult extends Result {
  /** No import is resolved and no type is checked. */
  syntaxOnly: true;
  entries: OutlineEntry[];
  /** All top-level items. */
  total: number;
}

export const astGrepOutline: Tool<ArgumentsOf<typeof parameters>, AstGrepOutlineResult> = {
  name: "ast_grep_outline",
  description: "ast-grep's syntax-only outline of files or folders.",
  parameters,
  empty: { syntaxOnly: true, entries: [], total: 0 },
  async run({ paths, lang, globs, noIgnore, limit = DEFAULT_LIMIT, offset = 0, ...given }, call) {
    const dialects = new Dialects(call.engine.languages);
    const choice = { paths, globs, noIgnore, language: lang === undefined ? undefined : dialects.named(lang) };
    // ast-grep's `auto` depends on whether it gets a folder, and we always pass files, so decide here.
    const hasFolder = paths.length === 0 || namedFiles(call, paths).length < paths.length;
    const chosen = (value = "auto", forFolder: string, forFile: string) =>
      value !== "auto" ? value : hasFolder ? forFolder : forFile;
    const options: OutlineOptions = {
      ...given,
      items: chosen(given.items, "exports", "structure"),
      view: chosen(given.view, "names", "digest"),
    };

    const { files, gaps, remarks } = await selectFiles(call, dialects, choice);
    const items: { path: string; item: OutlineItem }[] = [];
    for (const [parser, group] of groupBy(files, ([, language]) => dialects.parserOf(language))) {
      const found = await outlineFiles(surroundingsOf(call), { parser, files: group.map(([path]) => path) }, options);
      gaps.push(...found.gaps);
      for (const [path, own] of found.outlines) for (const item of own) items.push({ path, item });
    }
    items.sort((a, b) => (a.path === b.path ? 0 : a.path < b.path ? -1 : 1));
    if (files.size === 0) remarks.push(await whyNoFiles(call, dialects, choice));
    else if (items.length === 0) remarks.push(whyNoItems(call, new Set(files.values()), options));

    const page = groupBy(items.slice(offset, offset + limit), ({ path }) => path);
    const entries = (await Promise.all([...page].map(([path, own]) => entriesOf(call, path, own, gaps)))).flat();
    const total = items.length;
    return {
      result: { ...resultWith(fewGaps(gaps), remarks), syntaxOnly: true, entries, total },
      render: () =>
        [
          `ast-grep outline, syntax-only: ${count(total, "item")} (items=${options.items})`,
          ...renderPage(call, { items: entries, offset, total }, (some) => linesOf(some, options.view)),
        ].join("\n"),
    };
  },
};

function whyNoItems(call: Call, languages: ReadonlySet<string>, { items, type, match }: OutlineOptions): string {
  if (type?.length || match || items !== "all") return "no item passes the filters; items=all is the widest";
  const report = call.toolName("module_report");
  return `ast-grep outlines nothing in this ${[...languages].join(", ")} code${report ? `; try ${report}` : ""}`;
}

async function entriesOf(call: Call, path: string, items: readonly { item: OutlineItem }[], gaps: string[]) {
  const file = call.snapshot.tryRead(path);
  if (!file.ok) gaps.push(`skipped: ${file.reason}`);
  const outline = file.ok ? await syntaxOutline(call, file.value) : undefined;
  return outline ? items.map(({ item }) => entryOf(outline, item)) : [];
}

/** Lookup tables for `entryOf`, since a class may have thousands of members. */
const TABLES = new WeakMap<Outline, { byName: Map<string, OutlineUnit[]>; byStart: Map<number, OutlineUnit[]> }>();

function entryOf(outline: Outline, item: OutlineItem): OutlineEntry {
  const { path } = outline.file;
  const { name, startLine, endLine } = item;
  const { byName, byStart } = remember(TABLES, outline, () => ({
    byName: groupBy(outline.units, (each) => each.name),
    byStart: groupBy(outline.units, (each) => each.startLine),
  }));
  const unit = item.isImport
    ? undefined
    : (byName.get(name)?.find((each) => startLine <= each.endLine && each.endLine <= endLine) ??
      byStart.get(startLine)?.find((each) => startLine < endLine && each.endLine === endLine));
  return {
    ...item,
    path,
    handle: unit?.handle,
    read: unit ? outline.entry(unit).read : { path, offset: startLine, limit: endLine - startLine + 1 },
    readEnclosing: { path, line: startLine },
    provenance: { range: "ast-grep", name: ["ast-grep"] },
    members: item.members.map((member) => entryOf(outline, member)),
  };
}

function linesOf(entries: readonly OutlineEntry[], view: string): string[] {
  const named = (entry: OutlineEntry) => entry.handle ?? `${entry.name} (${lineRange(entry)})`;
  const byKind = (some: readonly OutlineEntry[], indent: string) =>
    [...groupBy(some, ({ kind }) => kind)].map(([kind, all]) => `${indent}${kind}: ${all.map(named).join(", ")}`);
  const line = (entry: OutlineEntry, indent: string) => {
    const header = clip((entry.signature ?? entry.name).replace(/\s*\{$/, ""), LONGEST_SIGNATURE);
    return `${indent}${lineRange(entry)} ${entry.handle ? `${entry.handle}  ` : ""}${header}`;
  };
  const membersOf = ({ members }: OutlineEntry) =>
    view === "expanded" ? members.map((member) => line(member, "  ")) : byKind(members, "  ");
  return [...groupBy(entries, ({ path }) => path)].flatMap(([path, own]) => [
    path,
    ...(view === "names" ? byKind(own, " ") : own.flatMap((entry) => [line(entry, " "), ...membersOf(entry)])),
  ]);
}
