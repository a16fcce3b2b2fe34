// Infers from `package.json` and a file's imports where JavaScript runs, and which library versions it uses.
import { entriesOf, valueAt } from "../../resolve/modules/manifest-values.js";
import type { Place } from "../../syntax/flow-facts.js";
import { NAME_GUESSES } from "../name-guesses.js";
import type { FlowFile } from "../values/graph.js";

/** An unhandled rejection ends a process. A page only logs it. */
export type Platform = "process" | "page";

export interface Package {
  platform?: Platform;
  /** The minimum version of each dependency, or of the language. */
  versions?: Record<string, string>;
}

const { pageModules, processModules } = NAME_GUESSES;

let last: { manifest?: string; found: Package } = { found: {} };

/** Caches the last manifest, since consecutive files usually share one. */
export function packageOf(manifest: string | undefined): Package {
  if (manifest !== last.manifest) last = { manifest, found: readPackage(manifest ?? "") };
  return last.found;
}

function readPackage(text: string): Package {
  let manifest: unknown;
  try {
    manifest = JSON.parse(text.trimStart());
  } catch {
    // Node itself would not load such a package.
    return {};
  }
  const tableAt = (key: string) => entriesOf(valueAt(manifest, key));
  const used = ["dependencies", "peerDependencies"].flatMap(tableAt);
  const versions = Object.fromEntries(
    [...tableAt("devDependencies"), ...used].map(([name, range]) => [name, /\d[\d.]*/.exec(`${range}`)?.[0] ?? ""]),
  );
  // A package with a `bin` may also ship a page, but that page's files show so by their own imports.
  if (valueAt(manifest, "bin") !== undefined) return { platform: "process", versions };
  if (Object.keys(versions).some((name) => pageModules.javascript.test(name))) return { platform: "page", versions };
  const isProcess =
    valueAt(valueAt(manifest, "engines"), "node") !== undefined ||
    "@types/node" in versions ||
    used.some(([name]) => processModules.javascript.test(name));
  return { platform: isProcess ? "process" : undefined, versions };
}

/** Whether a project uses at least one of the releases, such as `react@18`, or a later version. */
export function hasReached({ versions = {} }: Package, releases: readonly string[]): boolean {
  return releases
    .map(partsOf)
    .some(([name, least]) => (versions[name] || "-").localeCompare(least, "en", { numeric: true }) >= 0);
}

/** Whether a project is known to use the first release's library, and has reached none of the releases. */
export function predates(project: Package, releases: readonly string[] = []): boolean {
  return Boolean(releases[0] && project.versions?.[partsOf(releases[0])[0]]) && !hasReached(project, releases);
}

const partsOf = (release: string) => [release.replace(/@[^@]*$/, ""), release.replace(/.*@/, "")] as const;

const isGlobalOfBrowser = ({ kind, name }: Place) => name === "window" || (kind === "global" && name === "self");

/** A file's own imports and globals take precedence over its folder and its package. */
export function platformOf(file: FlowFile, { platform }: Package): Platform | undefined {
  const { imports, places } = file.flow;
  const modules = imports.map(({ module }) => module);
  const isOfPage = (name: string) => file.looksLike("pageModules", name);
  if (file.language.lifecycle.topLevelMounts || modules.some(isOfPage)) return "page";
  const globals = places.flatMap(({ base }, place) =>
    base !== undefined && file.place(base).kind === "global" ? file.spell(place) : [],
  );
  if ([...modules, ...globals].some((name) => file.looksLike("processModules", name))) return "process";
  if (globals.some(isOfPage) || places.some(isGlobalOfBrowser) || /\.[jt]sx$/.test(file.path)) return "page";
  return file.looksLike("processFolders", file.path) ? "process" : platform;
}
