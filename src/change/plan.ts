// A change as plain data. Previews, gates, the writer and undo all work from it.
import path from "node:path";
import { SightlineError } from "../model/errors.js";
import type { Span } from "../model/lines.js";
import type { Location } from "../workspace/fence.js";
import { SourceFile } from "../workspace/source-file.js";
import { isWithin } from "../workspace/within.js";

export interface Splice extends Span {
  text: string;
}

export interface PlannedFile {
  /** As in the call's snapshot. Absent for a new file. */
  before?: SourceFile;
  /** Has the path from before any move. */
  after: SourceFile;
  edits: number;
  /** For a new file: the absolute path of the file whose encoding and line endings it copies. */
  savedLike?: string;
}

/** The move of a file or a folder. */
export interface PlannedMove {
  from: Location;
  to: Location;
}

/** The files are written first, then the moves are made. */
export interface Plan {
  /** What it does, in a few words: `rename a to b`. */
  title: string;
  files: PlannedFile[];
  moves?: PlannedMove[];
  /** The edited units, whose handles the result lists. */
  subjects?: { path: string; handle: string }[];
  notes?: string[];
}

export const refusal = (problem: string, remedy: string) => new SightlineError("refused", problem, remedy);

/** Applies splices, all given as offsets into the original text. Those at the same offset keep their order. */
export function spliced({ path, text, lines }: SourceFile, splices: readonly Splice[]): string {
  let [result, done] = ["", 0];
  for (const { start, end, text: inserted } of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (start < done) throw refusal(`Two edits overlap at ${path}:${lines.lineAt(start)}`, "Make them one edit.");
    result += text.slice(done, start) + inserted;
    done = end;
  }
  return result + text.slice(done);
}

export function withSplices(file: SourceFile, splices: readonly Splice[]): SourceFile {
  return new SourceFile(file.path, file.absolute, spliced(file, splices));
}

export function editedFile(before: SourceFile, splices: readonly Splice[]): PlannedFile {
  return { before, after: withSplices(before, splices), edits: splices.length };
}

export function newFile({ path, absolute }: Location, text: string, like?: SourceFile): PlannedFile {
  return { after: new SourceFile(path, absolute, text), edits: 1, savedLike: like?.absolute };
}

/** Where an absolute path is once the moves are made. */
export function afterMoves(moves: readonly PlannedMove[], absolute: string): string {
  const move = moves.find(({ from }) => isWithin(from.absolute, absolute));
  return move ? path.join(move.to.absolute, path.relative(move.from.absolute, absolute)) : absolute;
}

export const reversed = (moves: readonly PlannedMove[]): PlannedMove[] =>
  moves.map(({ from, to }) => ({ from: to, to: from })).reverse();
