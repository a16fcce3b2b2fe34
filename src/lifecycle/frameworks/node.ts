// Whether JavaScript runs as a process, which an unhandled rejection ends, or in a page, which only logs it.
import { entriesOf, valueAt } from "../../resolve/modules/manifest-values.js";
import type { Place } from "../../syntax/flow-facts.js";
import { NAME_GUESSES } from "../name-guesses.js";
import type { FlowFile } from "../values/graph.js";

export type Platform = "process" | "page";

const { pageModules, processModules } = NAME_GUESSES;

let last: { manifest?: string; platform?: Platform } = {};

/** By a `package.json`. Most files in a row ask about the same one. */
export function platformOf(manifest: string | undefined): Platform | undefined {
  if (manifest === undefined) return undefined;
  if (manifest !== last.manifest) last = { manifest, platform: readPlatform(manifest) };
  return last.platform;
}

function readPlatform(text: string): Platform | undefined {
  let manifest: unknown;
  try {
    manifest = JSON.parse(text.trimStart());
  } catch {
    // Node itself would not load such a package.
    return undefined;
  }
  const keysAt = (key: string) => entriesOf(valueAt(manifest, key)).map(([name]) => name);
  const [used, tools] = [["dependencies", "peerDependencies"].flatMap(keysAt), keysAt("devDependencies")];
  if (valueAt(manifest, "browser") || [...used, ...tools].some((name) => pageModules.javascript.test(name)))
    return "page";
  const isProcess =
    valueAt(manifest, "bin") !== undefined ||
    keysAt("engines").includes("node") ||
    tools.includes("@types/node") ||
    used.some((name) => processModules.javascript.test(name));
  return isProcess ? "process" : undefined;
}

const isGlobalOfBrowser = ({ kind, name }: Place) => name === "window" || (kind === "global" && name === "self");

/** A file's own imports and globals come before what its package says. */
export function runsInProcess(file: FlowFile, platform: Platform | undefined): boolean {
  const { imports, places } = file.flow;
  const modules = imports.map(({ module }) => module);
  if (file.language.lifecycle.topLevelMounts || modules.some((name) => file.looksLike("pageModules", name)))
    return false;
  const globals = places.flatMap(({ base }, place) =>
    base !== undefined && file.place(base).kind === "global" ? file.spell(place) : [],
  );
  if ([...modules, ...globals].some((name) => file.looksLike("processModules", name))) return true;
  const isOfPage = (name: string) => file.looksLike("pageModules", name);
  return platform === "process" && !globals.some(isOfPage) && !places.some(isGlobalOfBrowser);
}
