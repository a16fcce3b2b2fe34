// One file can have many paths: through links such as macOS's /tmp, or with different case in a name or drive letter.
import { existsSync, realpathSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** Like `realpath`, but for a path that may not exist: a file gets the same path before and after it is created. */
export function canonicalPath(given: string): string {
  const absolute = path.resolve(given);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  const parent = path.dirname(absolute);
  return parent === absolute ? absolute : path.join(canonicalPath(parent), path.basename(absolute));
}

/** Undefined for a URI that names no file of this system, such as one without a drive on Windows. */
export function pathOfUri(uri: string, windows = process.platform === "win32"): string | undefined {
  if (!uri.startsWith("file:")) return undefined;
  try {
    // Some programs leave these unescaped, and no file URI has a query or a fragment.
    const file = fileURLToPath(uri.replace(/[#?]|%(?![\da-f]{2})/gi, encodeURIComponent), { windows });
    return windows ? file.replace(/^[a-z]:/, (drive) => drive.toUpperCase()) : file;
  } catch (error) {
    if (error instanceof TypeError || error instanceof URIError) return undefined;
    throw error;
  }
}

/** The path itself, and then each folder above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

/** Whether a path is one of `paths` or inside one, all as results show them. An empty list restricts nothing. */
export function isInPaths(file: string, paths: readonly string[] = []): boolean {
  return paths.length === 0 || paths.some((each) => each === "." || `${file}/`.startsWith(`${each}/`));
}
