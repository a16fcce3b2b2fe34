import { existsSync } from "node:fs";
import path from "node:path";
import { unescape as unescapeUri } from "node:querystring";
import { Fence } from "../workspace/fence.js";
import { FileReader } from "../workspace/file-reader.js";
import { Snapshot } from "../workspace/snapshot.js";
import type { SourceFile } from "../workspace/source-file.js";
import type { ServerDescription } from "./catalog.js";

/** A place in one of a language's own libraries: its standard library or a dependency. */
export interface LibraryPlace {
  folder: string;
  /** Such as `<typescript>/lib.es5.d.ts`. */
  shown: string;
}

/** The innermost library around a real path, by the patterns in the server's file. */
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

/** How a library's place that is no file is shown, such as `<java>/java.base/java.lang/String.class`. */
export function virtualPath({ virtualFiles }: ServerDescription, uri: string): string | undefined {
  const name = virtualFiles && new RegExp(virtualFiles.uri).exec(uri)?.[1];
  return name && `<${virtualFiles.label}>/${unescapeUri(name)}`;
}

/** Reads behind a fence of the library's own, so a link cannot lead out of it either. */
export function readFromLibrary({ folder }: LibraryPlace, absolute: string, maxBytes: number): SourceFile | undefined {
  const fence = new Fence([folder]);
  const read = new Snapshot(fence, new FileReader(fence, maxBytes)).tryRead(absolute);
  return read.ok ? read.value : undefined;
}
