// Where a newcomer to a folder starts: its packages, its entry points and its routes.
import { createRequire } from "node:module";
import path from "node:path";
import type { IndexedFile } from "../../index/reader.js";
import { uniqueBy } from "../../model/collections.js";
import { count } from "../../model/text.js";
import type { Indexed } from "../../outline/indexed.js";
import { routesWithin } from "../../outline/lookup/routes.js";
import { nameOfRoute } from "../../resolve/wiring/route.js";
import { listFiles } from "../../search/ripgrep.js";
import { packageJson } from "../../workspace/package.js";

const LISTED = { packages: 8, entryPoints: 6, routes: 8 };

interface Rules {
  /** Maps a regular expression for a manifest's file name to one that extracts the package's name. */
  manifests: Record<string, string>;
  entryFiles: string;
  entryFunctions: string[];
}

export interface Landmarks {
  packages: { name: string; path: string }[];
  entryPoints: string[];
  routes: { name: string; path: string; line: number }[];
}

export async function landmarksOf(index: Indexed, folder: string, files: readonly IndexedFile[]): Promise<Landmarks> {
  const { call, view } = index;
  const rules = packageJson<Rules>("grammars", "landmarks.json");
  const manifests = Object.entries(rules.manifests).map(([file, name]) => ({
    file: new RegExp(file),
    name: new RegExp(name, "m"),
  }));
  const isOwn = (file: string) =>
    view.roles.roleOf(path.posix.relative(folder, file)) === "source" && !view.roles.isDependency(file);
  const ruleOf = (file: string) => manifests.find((each) => each.file.test(path.posix.basename(file)));
  const accept = (file: string) => ruleOf(file) !== undefined && isOwn(file);
  const listing = await listFiles(call.engine.workspace, { paths: [folder], accept, signal: call.signal });
  const texts = listing.files.flatMap((file) => {
    const read = call.snapshot.tryRead(file);
    return read.ok ? [{ file, text: read.value.text }] : [];
  });
  const packages = texts.map(({ file, text }) => ({
    name: ruleOf(file)?.name.exec(text)?.[1] ?? path.posix.parse(file).name,
    path: path.posix.dirname(file),
  }));
  const indexed = new Set(files.map((file) => file.path));
  const mains = rules.entryFunctions.flatMap((name) =>
    view.store.named(name, { paths: [folder], kinds: ["function", "method"] }),
  );
  const entryPoints = [
    ...texts.flatMap(({ file, text }) => (file.endsWith("package.json") ? declaredEntries(file, text, indexed) : [])),
    ...[...indexed].filter((file) => new RegExp(rules.entryFiles).test(file)),
    ...mains.map((definition) => definition.path),
  ];
  const routes = routesWithin({ paths: [folder] }, index, await index.routes()).filter(({ spot }) => isOwn(spot.path));
  return {
    packages: uniqueBy(packages, (each) => each.path).sort((a, b) => a.path.length - b.path.length),
    entryPoints: [...new Set(entryPoints)].filter(isOwn),
    routes: routes.map((route) => ({ name: nameOfRoute(route), path: route.spot.path, line: route.spot.line })),
  };
}

/** A manifest names build output, so also try the source file of the same name. */
function declaredEntries(manifest: string, text: string, indexed: ReadonlySet<string>): string[] {
  const { parse }: typeof import("jsonc-parser") = createRequire(import.meta.url)("jsonc-parser");
  const { bin, main, module, exports } = parse(text) ?? {};
  const strings = (value: unknown): string[] =>
    typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(strings);
  return strings([bin, main, module, exports?.["."] ?? (typeof exports === "string" ? exports : undefined)]).flatMap(
    (entry) => {
      const stem = entry
        .replace(/^(\.\/)?(dist|build|lib|out)\/((cjs|esm|types)\/)?/, "src/")
        .replace(/(\.d)?\.\w+$/, "");
      const candidates = [entry, ...[".ts", ".tsx", ".js", ".mjs"].map((ending) => stem + ending)];
      return (
        candidates
          .map((each) => path.posix.join(path.posix.dirname(manifest), each))
          .find((file) => indexed.has(file)) ?? []
      );
    },
  );
}

export function landmarkLines({ packages, entryPoints, routes }: Landmarks, searchTool: string | undefined): string[] {
  const line = (title: string, items: readonly string[], most: number, how = "") =>
    items.length > 0
      ? [
          `${title}: ${items.slice(0, most).join(", ")}${items.length > most ? `, ${items.length - most} more${how}` : ""}`,
        ]
      : [];
  return [
    ...line(
      "packages",
      packages.map((each) => (each.path === "." ? each.name : `${each.name} (${each.path}/)`)),
      LISTED.packages,
    ),
    ...line("entry points", entryPoints, LISTED.entryPoints),
    ...line(
      count(routes.length, "route"),
      routes.map(({ name }) => name),
      LISTED.routes,
      searchTool && `: ${searchTool} kinds=["route"]`,
    ),
  ];
}
