import { type BigIntStats, closeSync, constants, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { LRUCache } from "lru-cache";
import { SightlineError, systemCodeOf } from "../model/errors.js";
import { mapped, type Outcome } from "../model/result.js";
import type { Fence, Location } from "./fence.js";
import { decodeText, SourceFile } from "./source-file.js";

const CACHED_CHARACTERS = 8_000_000;
const SNIFFED_CHARACTERS = 8_000;
/** Timestamps are coarse: a file changed this recently could change again with the same mtime, so it is not cached. */
export const SETTLING_MS = 2_000;

const stampOf = (stats: BigIntStats) => `${stats.dev}:${stats.ino}:${stats.size}:${stats.mtimeNs}:${stats.ctimeNs}`;

/** Reads source files inside a fence, and keeps recent ones for as long as they are unchanged on disk. */
export class FileReader {
  private readonly recent = new LRUCache<string, { stamp: string; file: SourceFile }>({
    maxSize: CACHED_CHARACTERS,
    sizeCalculation: ({ file }) => file.text.length + 1,
  });

  constructor(
    private readonly fence: Fence,
    private readonly maxBytes: number,
  ) {}

  read(location: Location): SourceFile {
    try {
      const known = this.recent.get(location.absolute);
      if (known && known.stamp === stampOf(statSync(location.absolute, { bigint: true }))) return known.file;
      return this.readFromDisk(location);
    } catch (error) {
      const code = error instanceof SightlineError ? undefined : systemCodeOf(error);
      if (!code) throw error;
      throw new SightlineError("unreadable", `${location.path} cannot be read (${code})`, "Check its permissions.");
    }
  }

  private readFromDisk({ path, absolute }: Location): SourceFile {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    const descriptor = openSync(absolute, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(descriptor, { bigint: true });
      this.checkOpened({ path, absolute }, stats);
      const file = new SourceFile(path, absolute, decodeText(readFileSync(descriptor)));
      if (isBinary(file.text)) throw new SightlineError("binary", `${path} is binary`, "Name a text file.");
      if (Date.now() - Number(stats.ctimeMs) > SETTLING_MS) this.recent.set(absolute, { stamp: stampOf(stats), file });
      return file;
    } finally {
      closeSync(descriptor);
    }
  }

  private checkOpened({ path, absolute }: Location, opened: BigIntStats): void {
    // A link may have been swapped in since the path was checked, so check again what is now open.
    const current = statSync(this.fence.locate(absolute).absolute, { bigint: true });
    if (current.dev !== opened.dev || current.ino !== opened.ino) {
      throw new SightlineError("unreadable", `${path} was replaced while it was being read`, "Try again.");
    }
    if (!opened.isFile()) {
      const what = opened.isDirectory() ? "a folder" : "not a regular file";
      throw new SightlineError("not-a-file", `${path} is ${what}`, "Name a source file.");
    }
    if (opened.size > this.maxBytes) {
      const problem = `${path} has ${opened.size} bytes, over the limit of ${this.maxBytes} (limits.fileBytes)`;
      throw new SightlineError("too-large", problem, "Read a part of it directly, or raise that limit.");
    }
  }
}

/** Looks only at the first bytes, so it works on files of any size. */
export function isBinaryFile(absolute: string): Outcome<boolean> {
  return mapped(headOf(absolute, SNIFFED_CHARACTERS * 3), isBinary);
}

/** The first bytes of a file as text, or the system's error code. The caller must have checked the path. */
export function headOf(absolute: string, bytes: number): Outcome<string> {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(absolute, constants.O_RDONLY | constants.O_NONBLOCK);
    const head = Buffer.allocUnsafe(bytes);
    return { ok: true, value: decodeText(head.subarray(0, readSync(descriptor, head))) };
  } catch (error) {
    const code = systemCodeOf(error);
    if (!code) throw error;
    return { ok: false, reason: code };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export function isBinary(text: string): boolean {
  const head = text.slice(0, SNIFFED_CHARACTERS);
  return head.split("\0").length - 1 > head.length / 100;
}
