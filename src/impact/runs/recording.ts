// The recorded runs of a project's tests, on disk.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { digestOf } from "../../index/location.js";
import { itemAt, remember } from "../../model/collections.js";
import { cacheFolder } from "../../workspace/folders.js";
import type { Footprint } from "./footprint.js";

/** The code that all runs of a recording ran. */
export interface Baseline {
  commit: string;
  /** The files that differed from the commit, each with `versionOf` it. */
  uncommitted: [path: string, version: string][];
}

/** A footprint for each file that one test file loaded. */
export type Run = readonly Footprint[];

export interface Recording {
  baseline: Baseline;
  runs: Map<string, Run>;
}

/** Most tests leave the same footprint in most files, so each is stored once, and so is each list of functions. */
interface Stored {
  baseline: Baseline;
  files: [path: string, functions: string[]][];
  footprints: [file: number, states: string][];
  runs: [test: string, footprints: number[]][];
}

const fileOf = (root: string) => path.join(cacheFolder(), "runs", "v1", `${digestOf(root)}.json`);

/** Throws a `SyntaxError` if the file is damaged. */
export function readRecording(root: string): Recording | undefined {
  if (!existsSync(fileOf(root))) return undefined;
  const stored: Stored = JSON.parse(readFileSync(fileOf(root), "utf8"));
  const files = stored.files.map(([path, keys]) => ({ path, functions: new Map(keys.map((key, at) => [key, at])) }));
  const footprints = stored.footprints.map(([file, states]) => ({ ...itemAt(files, file), states }));
  const runs = new Map(stored.runs.map(([test, ids]) => [test, ids.map((id) => itemAt(footprints, id))]));
  return { baseline: stored.baseline, runs };
}

export function writeRecording(root: string, { baseline, runs }: Recording): void {
  const stored: Stored = { baseline, files: [], footprints: [], runs: [] };
  const [files, footprints] = [new Map<string, number>(), new Map<string, number>()];
  const ids = new Map<Footprint, number>();
  const idOf = ({ path, functions, states }: Footprint) => {
    const keys = [...functions.keys()];
    const file = remember(files, [path, ...keys].join("\0"), () => stored.files.push([path, keys]) - 1);
    return remember(footprints, `${file} ${states}`, () => stored.footprints.push([file, states]) - 1);
  };
  for (const [test, run] of runs) stored.runs.push([test, run.map((each) => remember(ids, each, () => idOf(each)))]);
  const file = fileOf(root);
  // It holds the names in the user's code.
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(stored));
  renameSync(`${file}.${process.pid}`, file);
}

export function deleteRecording(root: string): void {
  rmSync(fileOf(root), { force: true });
}
