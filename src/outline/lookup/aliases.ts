// Resolves aliases: names given by an export or import, as in `export { a as b }`.
import type { DefinitionFilter } from "../../index/reader.js";
import type { Target } from "../../resolve/target.js";
import { findFiles } from "../../search/ripgrep.js";
import { EXPORTS } from "../../syntax/flow-facts.js";
import type { Indexed } from "../indexed.js";

/** The definitions that `alias` refers to in the filter's files. */
export async function aliasedTargets(index: Indexed, alias: string, filter: DefinitionFilter): Promise<Target[]> {
  const { call, view } = index;
  if (!/^[\p{L}\p{N}_$]+$/u.test(alias) || call.signal.aborted) return [];
  const allowed = new Set(view.store.files(filter).map(({ path }) => path));
  const query = { pattern: [alias], accept: (path: string) => allowed.has(path), signal: call.signal };
  const { files } = await findFiles(call.engine.workspace, query);
  return files.flatMap(({ path }) => targetsIn(index, path, alias));
}

function targetsIn({ edges: { resolver } }: Indexed, path: string, alias: string): Target[] {
  const file = resolver.files.at(path);
  if (!file) return [];
  const exportedObjects = file.link(EXPORTS).inherits ?? [];
  return file.links.flatMap(({ name, base = -1, from = [], imported }, place) => {
    if (name !== alias) return [];
    const isExport = base === EXPORTS || exportedObjects.includes(base);
    const origins = imported ? [place] : isExport ? from : [];
    return origins.flatMap((origin) => resolver.resolvePlace(file, origin).targets);
  });
}
