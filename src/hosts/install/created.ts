// Records whether `install` created a file or a section, so that `uninstall` keeps an empty one that the user had.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../model/errors.js";
import { cacheFolder } from "../../workspace/folders.js";

const recordOf = (file: string) => path.join(cacheFolder(), "installs", createHash("sha1").update(file).digest("hex"));

export const createdIn = (file: string): string | undefined =>
  existsSync(recordOf(file)) ? readFileSync(recordOf(file), "utf8") : undefined;

export function recordCreated(file: string, part?: "file" | "section"): void {
  try {
    if (part) {
      mkdirSync(path.dirname(recordOf(file)), { recursive: true, mode: 0o700 });
      writeFileSync(recordOf(file), part);
    } else {
      rmSync(recordOf(file), { force: true });
    }
  } catch (error) {
    // Without the record, an empty section is all that stays behind.
    if (!systemCodeOf(error)) throw error;
  }
}
