import { existsSync } from "node:fs";
import path from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { Fence } from "../workspace/fence.js";
import { FileReader } from "../workspace/file-reader.js";
import { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { ServerDescription } from "./catalog.js";

/** A file in a language's standard library or in a dependency. */
export interface LibraryPlace {
  folder: string;
  /** Such as `<typescript>/lib.es5.d.ts`. */
  shown: string;
}

/** The innermost library that contains a real path, by the `libraries` patterns of the server's description. */
export function libraryPlace({ libraries = [] }: ServerDescription, absolute: string): LibraryPlace | undefined {
  if (!path.isAbsolute(absolute)) return undefined;
  const slashed = (text: string) => text.replaceAll(path.sep, "/");
  for (let folder = path.dirname(absolute); folder !== path.dirname(folder); folder = path.dirname(folder)) {
    const library = libraries.find(
      ({ folder: pattern, has = "" }) =>
        new RegExp(`(?:${pattern})$`).test(slashed(folder)) && existsSync(path.join(folder, has)),
    );
    if (library) return { folder, shown: `<${library.label}>/${slashed(path.relative(folder, absolute))}` };
  }
  return undefined;
}

/** The display path of a library source that is not a file, such as `<java>/java.base/java.lang/String.class`. */
export function virtualPath({ virtualFiles }: ServerDescription, uri: string): string | undefined {
  const name = virtualFiles && new RegExp(virtualFiles.uri).exec(uri)?.[1];
  return name && `<${virtualFiles.label}>/${unescapeUri(name)}`;
}

/** Reads with the library's folder as the only root, so a link cannot lead out of it. */
export function readFromLibrary({ folder }: LibraryPlace, absolute: string, maxBytes: number): SourceFile | undefined {
  const fence = new Fence([folder]);
  const read = new Snapshot(fence, new FileReader(fence, maxBytes)).tryRead(absolute);
  return read.ok ? read.value : undefined;
}
