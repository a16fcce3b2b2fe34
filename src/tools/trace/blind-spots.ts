// Looks for uses of the subject in files that the index does not cover.

import { someOf } from "../../index/view.js";
import { groupBy, itemAt } from "../../model/collections.js";
import type { Indexed } from "../../outline/indexed.js";
import { findFiles } from "../../search/ripgrep.js";
import { isInPaths } from "../../workspace/paths.js";
import { languageAt } from "../common/language-at.js";
import type { TraceRequest } from "./request.js";

export interface Caveats {
  gaps: string[];
  remarks: string[];
}

/** Why the index cannot trace the subject at all, if so. */
export function untraceable({ call, subjects }: TraceRequest, isIndexed: boolean): string[] {
  const { outline } = itemAt(subjects, 0);
  const instead = [call.toolName("text_search"), call.toolName("lsp_navigation")].filter(Boolean).join(" or ");
  const advice = instead ? `; use ${instead}` : "";
  if (!isIndexed) return [`${outline.file.path} is not in the index${advice}`];
  const isProven = call.engine.languages.capabilities(outline.language).imports;
  return isProven ? [] : [`tracing calls is not supported for ${outline.language}${advice}`];
}

const BLIND_SPOTS = {
  skipped: { isGap: true, what: "generated or minified files, which are not indexed" },
  broken: { isGap: true, what: "files that parse only in part" },
  unknown: { isGap: true, what: "files of no known language" },
  configuration: { isGap: false, what: "configuration" },
};

/** Searches for the names in files that the index skipped, has no grammar for, or parsed only in part. */
export async function textOutsideIndex(
  { call, view }: Indexed,
  { filter, subjects }: TraceRequest,
  names: readonly string[],
  alreadyNamed: ReadonlySet<string>,
): Promise<Caveats> {
  if (names.length === 0) return { gaps: [], remarks: [] };
  const { languages, workspace } = call.engine;
  const family = languages.familyOf(itemAt(subjects, 0).outline.language);
  const skipped = new Set(view.store.skipped("generated", "minified").map(({ path }) => path));
  const broken = new Set(view.store.filesWithErrors().filter((path) => !alreadyNamed.has(path)));
  const blindSpotAt = (path: string): keyof typeof BLIND_SPOTS | undefined => {
    const content = view.roles.contentOf(path);
    if (content !== "code") return content === "configuration" ? content : undefined;
    const language = languageAt(call, path);
    if (!language) return "unknown";
    if (languages.familyOf(language.name) !== family) return undefined;
    if (skipped.has(path)) return "skipped";
    // Macros keep most C files from parsing whole, so there only names in the unparsed part count (as `unexplained`).
    return broken.has(path) && !language.scopes.prototypes ? "broken" : undefined;
  };
  const accept = (path: string) =>
    isInPaths(path, filter.paths) && !view.roles.isDependency(path) && !!blindSpotAt(path);
  const { files } = await findFiles(workspace, { pattern: names, wholeWord: true, accept, signal: call.signal });
  const caveats: Caveats = { gaps: [], remarks: [] };
  for (const [kind, found] of groupBy(files, ({ path }) => blindSpotAt(path))) {
    const { isGap, what } = BLIND_SPOTS[kind ?? "unknown"];
    const note = `${someOf(names, " or ")} also occurs in ${what}: ${someOf(found.map(({ path }) => path))}`;
    caveats[isGap ? "gaps" : "remarks"].push(note);
  }
  return caveats;
}
