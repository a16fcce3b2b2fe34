// `module_report` for a folder: its files and their main symbols, ranked by how much the project uses them.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import type { IndexedFile } from "../../index/reader.js";
import { groupBy } from "../../model/collections.js";
import type { Entry } from "../../model/entry.js";
import { type Result, resultWith } from "../../model/result.js";
import { count } from "../../model/text.js";
import { type Indexed, withIndex } from "../../outline/indexed.js";
import { rankDefinitions } from "../../rank/rank.js";
import { isDistinctive } from "../../resolve/linked-files.js";
import { firstFitting, textBudget } from "../common/budget.js";
import { type Answer, unavailable } from "../tool.js";
import { type Landmarks, landmarkLines, landmarksOf } from "./landmarks.js";
import type { ReportArguments } from "./parameters.js";

/** The default is about 1,000 tokens. */
const MAP_BYTES = { summary: 1_200, default: 3_400, full: Number.POSITIVE_INFINITY };
const MAPPED_FILES = { summary: 15, default: 60, full: 400 };
/** This many times more files are scored by their symbols than are shown, since that can change their rank. */
const WEIGHED_SHARE = 2.5;
const LISTED = { symbols: 4, folders: 10, focusedEntries: 30, handleLength: 70 };

export interface MappedFile {
  path: string;
  language: string;
  lines: number;
  importers: number;
  /** Those that match the focus, or else the most used. */
  symbols: Entry[];
}

export interface FolderMap extends Result, Landmarks {
  path: string;
  /** Best first. */
  files: MappedFile[];
  total: number;
  /** The folders directly inside, largest first. */
  folders: { path: string; files: number }[];
}

interface Weighed {
  file: IndexedFile;
  score: number;
  chosen: { path: string; position: number; handle: string }[];
}

export async function folderMap(folder: string, args: ReportArguments, call: Call): Promise<Answer> {
  const found = await withIndex(call, {}, (index) => mapOf(index, folder, args));
  if (!found.ok) return unavailable(found.reason);
  const bytes = Math.min(MAP_BYTES[args.view ?? "default"], textBudget(call));
  return {
    result: found.value,
    render: () => render(found.value, bytes, landmarkLines(found.value, call.toolName("symbol_search"))),
  };
}

async function mapOf(index: Indexed, folder: string, { focus, view = "default" }: ReportArguments): Promise<FolderMap> {
  const { store, roles, gaps, remarks } = index.view;
  const files = store.files({ paths: [folder] });
  const graph = await index.importGraph();
  const most = MAPPED_FILES[view];
  const isNonSource = (file: IndexedFile) => roles.roleOf(file.path) !== "source";
  const standing = (file: IndexedFile) =>
    Math.log1p(graph.centralityOf(file.path)) +
    Math.log1p(file.lines) / 4 +
    Math.min(1, file.calls) * 2 -
    Number(isNonSource(file)) * 4;
  const byUse = files
    .map((file) => ({ file, score: standing(file) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, most * WEIGHED_SHARE)
    .map(({ file, score }) => weighed(index, file, score))
    .sort((a, b) => b.score - a.score);
  const focused = focus?.trim() ? await byFocus(index, folder, focus) : [];
  const others = byUse.filter(({ file }) => !focused.some((each) => each.file.id === file.id));
  const mapped = [...focused, ...others].slice(0, most).map(async ({ file: { path, language, lines }, chosen }) => {
    return { path, language, lines, importers: graph.importersOf(path).length, symbols: await index.entriesOf(chosen) };
  });
  return {
    ...resultWith(gaps, [
      ...remarks,
      ...(focus?.trim() && focused.length === 0 ? ["nothing here matches the focus"] : []),
    ]),
    path: folder,
    files: await Promise.all(mapped),
    total: files.length,
    folders: foldersIn(folder, files),
    ...(await landmarksOf(index, folder, files)),
  };
}

/** Counts uses by name, which also works in languages whose imports do not resolve to files. */
function weighed({ view: { store } }: Indexed, file: IndexedFile, standing: number): Weighed {
  const symbols = store.outlineOf(file).units.flatMap((unit, position) => {
    const { category, parent, name, handle, exported, role, startLine, endLine } = unit;
    if (category !== "symbol" || (parent !== undefined && role !== "type")) return [];
    const uses = (store.countMentions(name) / Math.max(1, store.countNamed(name))) * (isDistinctive(name) ? 1 : 0.2);
    const worth = (uses + Math.log10(endLine - startLine + 2)) * (exported ? 1 : 0.5) * (role === "value" ? 0.3 : 1);
    return [{ path: file.path, position, handle, worth }];
  });
  const chosen = symbols.sort((a, b) => b.worth - a.worth).slice(0, LISTED.symbols);
  return { file, score: standing + Math.log1p(chosen.reduce((sum, { worth }) => sum + worth, 0)), chosen };
}

async function byFocus(index: Indexed, folder: string, query: string): Promise<Weighed[]> {
  const ranked = await rankDefinitions(index, { query, filter: { paths: [folder] }, wanted: LISTED.focusedEntries });
  const best = ranked.slice(0, LISTED.focusedEntries);
  return [...groupBy(best, (definition) => definition.path)].flatMap(([inFile, chosen]) => {
    const file = index.view.store.file(inFile);
    return file ? [{ file, score: 0, chosen: chosen.slice(0, LISTED.symbols) }] : [];
  });
}

function foldersIn(folder: string, files: readonly IndexedFile[]): FolderMap["folders"] {
  const steps = files
    .map((file) => path.posix.relative(folder, file.path).split("/"))
    .filter((each) => each.length > 1);
  return [...groupBy(steps, ([first = ""]) => first)]
    .map(([name, inside]) => ({ path: path.posix.join(folder, name), files: inside.length }))
    .sort((a, b) => b.files - a.files);
}

function render({ path: folder, files, total, folders }: FolderMap, bytes: number, landmarks: string[]): string {
  const title = `${folder}/ ${count(total, "source file")}${total > 0 ? ": path (importers) main symbols" : ""}`;
  const listed = folders.slice(0, LISTED.folders).map((each) => `${each.path}/ ${each.files}`);
  const inside =
    listed.length > 0 ? [`folders: ${listed.join(", ")}${folders.length > listed.length ? ", …" : ""}`] : [];
  const lines = files.map(({ path: file, importers, symbols }) => {
    const handles = symbols
      .map(({ handle }) => handle)
      .filter((handle, at) => at === 0 || handle.length <= LISTED.handleLength);
    return [file, importers > 0 && `(${importers})`, handles.join(" | ")].filter(Boolean).join(" ");
  });
  const shown = firstFitting(lines, bytes - Buffer.byteLength([title, ...inside, ...landmarks].join("")));
  const rest =
    total > shown.length ? [`${count(total - shown.length, "more file")}: give a focus or a folder inside`] : [];
  return [title, ...shown, ...rest, ...inside, ...landmarks].join("\n");
}
