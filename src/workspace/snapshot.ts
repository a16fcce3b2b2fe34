import { remember } from "../model/collections.js";
import { SightlineError } from "../model/errors.js";
import type { Outcome } from "../model/result.js";
import type { Fence } from "./fence.js";
import type { FileReader } from "./file-reader.js";
import { SourceFile } from "./source-file.js";

/** The files as one call sees them: every read of a path returns the text of the first. */
export class Snapshot {
  private readonly pinned = new Map<string, SourceFile>();

  constructor(
    private readonly fence: Fence,
    private readonly reader: FileReader,
  ) {}

  /** Throws a `SightlineError` for a path that is outside, missing, binary or too large. */
  read(given: string): SourceFile {
    return remember(this.pinned, given, () => {
      const location = this.fence.locate(given);
      return remember(this.pinned, location.path, () => this.reader.read(location));
    });
  }

  /** Like `read`, but returns the failure. For files that the user did not name, which must not fail the call. */
  tryRead(given: string): Outcome<SourceFile> {
    try {
      return { ok: true, value: this.read(given) };
    } catch (error) {
      if (error instanceof SightlineError) return { ok: false, reason: error.problem };
      throw error;
    }
  }

  /** Makes reads return unsaved or proposed text instead of what is on disk. The file need not exist. */
  overlay(given: string, text: string): SourceFile {
    const { path, absolute } = this.fence.place(given);
    const file = new SourceFile(path, absolute, text.replace(/^\ufeff/, ""));
    for (const key of [given, path, absolute]) this.pinned.set(key, file);
    return file;
  }
}
