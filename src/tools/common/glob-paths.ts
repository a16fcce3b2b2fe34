// Expands the globs in a call's `paths` to files and folders.

import { existsSync } from "node:fs";
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { groupBy } from "../../model/collections.js";
import { SightlineError } from "../../model/errors.js";
import { listFiles } from "../../search/ripgrep.js";
import { lastMatchingGlob } from "../../workspace/globs.js";
import { isInPaths } from "../../workspace/paths.js";

const GLOB = /^!|[*?]|\{.*,.*\}|\[.*\]/;

export async function withExpandedPaths(args: object, call: Call): Promise<object> {
  const { paths } = args as { paths?: readonly string[] };
  const { workspace } = call.engine;
  // `app/[id]` may be a folder's real name.
  const globs = paths?.filter((given) => GLOB.test(given) && !exists(call, given)) ?? [];
  if (!paths || globs.length === 0) return args;
  const plain = paths.filter((given) => !globs.includes(given)).map((given) => workspace.fence.locate(given).path);
  const relative = globs.map((glob) =>
    glob.replaceAll("\\", "/").replace(`${workspace.root.replaceAll("\\", "/")}/`, "/"),
  );
  const verdictOf = lastMatchingGlob(relative);
  const takesAll = plain.length === 0 && globs.every((glob) => glob.startsWith("!"));
  const isNamed = (file: string) => takesAll || (plain.length > 0 && isInPaths(file, plain));
  const listings = await Promise.all(
    [undefined, ...(plain.length > 0 ? [plain] : [])].map((within) =>
      listFiles(workspace, { paths: within, signal: call.signal }),
    ),
  );
  const byVerdict = groupBy(
    new Set(listings.flatMap(({ files }) => files)),
    (file) => verdictOf(file) ?? isNamed(file),
  );
  const matched = byVerdict.get(true) ?? [];
  if (matched.length === 0) {
    throw new SightlineError(
      "bad-argument",
      `No file matches ${paths.join(", ")}`,
      "Globs start at the root, as in src/**/*.ts.",
    );
  }
  return { ...args, paths: asFolders(matched, byVerdict.get(false) ?? []) };
}

function exists({ engine }: Call, given: string): boolean {
  return existsSync(path.resolve(engine.workspace.root, given));
}

/** Shortens the list by replacing files with their folder if all of its files match. */
function asFolders(matched: readonly string[], others: readonly string[]): string[] {
  const foldersOf = (file: string) => [...file.matchAll(/(?<=.)\//g)].map(({ index }) => file.slice(0, index));
  const mixed = new Set(others.flatMap(foldersOf));
  return [
    ...new Set(
      matched.map((file) =>
        path.isAbsolute(file) ? file : (foldersOf(file).find((folder) => !mixed.has(folder)) ?? file),
      ),
    ),
  ];
}
