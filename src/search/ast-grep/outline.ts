import type { FileGroup } from "./dialects.js";
import { linesOf, type PrintedRange, type Surroundings } from "./matches.js";
import { AstGrep, option } from "./program.js";

export interface OutlineOptions {
  items: string;
  view: string;
  type?: readonly string[];
  match?: string;
  pubMembers?: boolean;
}

export interface OutlineItem {
  name: string;
  kind: string;
  nodeKind: string;
  signature?: string;
  startLine: number;
  endLine: number;
  isImport?: boolean;
  isExported?: boolean;
  isPublic?: boolean;
  members: OutlineItem[];
}

interface PrintedItem extends Pick<OutlineItem, "name" | "signature" | "isImport" | "isExported" | "isPublic"> {
  symbolType: string;
  astKind: string;
  range: PrintedRange;
  members?: PrintedItem[];
}

/** ast-grep's outline of each file that has items. */
export async function outlineFiles(
  { workspace, snapshot, signal }: Surroundings,
  { parser, files }: Omit<FileGroup, "language">,
  options: OutlineOptions,
): Promise<{ outlines: Map<string, OutlineItem[]>; gaps: string[] }> {
  const outlines = new Map<string, OutlineItem[]>();
  const gaps: string[] = [];
  const take = (record: Buffer, known?: string) => {
    const { path, items }: { path: string; items: PrintedItem[] } = JSON.parse(record.toString());
    if (items.length > 0) outlines.set(known ?? path, items.map(itemOf));
  };
  await AstGrep.use({ args: argumentsOf(parser, options), parser, cwd: workspace.root, signal }, async (astGrep) => {
    for (const path of await astGrep.overFiles(files, take)) {
      const file = snapshot.tryRead(path);
      if (file.ok) await astGrep.overText(file.value.text, (record) => take(record, path));
      else gaps.push(`skipped: ${file.reason}`);
    }
  });
  return { outlines, gaps };
}

/** What a text declares, by ast-grep's outline, or by `rule` for a language of which it has none. */
export async function outlineText(
  { workspace, signal }: Surroundings,
  parser: string,
  text: string,
  rule?: object,
): Promise<OutlineItem[]> {
  const args = rule ? ["scan", "--json=stream"] : argumentsOf(parser, { items: "structure", view: "digest" });
  const invocation = {
    args,
    parser,
    rule: rule && { id: "entries", language: parser, rule },
    cwd: workspace.root,
    signal,
  };
  const items: OutlineItem[] = [];
  const take = (record: Buffer) => {
    const printed = JSON.parse(record.toString());
    for (const item of rule ? [regionOf(printed)] : printed.items.map(itemOf)) items.push(item);
  };
  await AstGrep.use(invocation, (astGrep) => astGrep.overText(text, take));
  return items;
}

/** Named by the words before its body: `resource "bucket" "logs" {` is `resource.bucket.logs`. */
function regionOf({ text, range }: { text: string; range: PrintedRange }): OutlineItem {
  const words = /^[^{\n]*/.exec(text)?.[0].match(/[^\s"']+/g) ?? [];
  return { name: words.join("."), kind: "block", nodeKind: "", ...linesOf(range), members: [] };
}

function argumentsOf(parser: string, { items, view, type = [], match, pubMembers }: OutlineOptions): string[] {
  return [
    "outline",
    `--lang=${parser}`,
    "--json=stream",
    option("items", items),
    option("view", view),
    ...(type.length > 0 ? [option("type", type.join(","))] : []),
    ...(match ? [option("match", match)] : []),
    ...(pubMembers ? ["--pub-members"] : []),
  ];
}

function itemOf(printed: PrintedItem): OutlineItem {
  const { name, symbolType: kind, astKind: nodeKind, signature, range, isImport, isExported, isPublic } = printed;
  const members = (printed.members ?? []).map(itemOf);
  const header = signature?.trim() || undefined;
  return { name, kind, nodeKind, signature: header, ...linesOf(range), isImport, isExported, isPublic, members };
}
