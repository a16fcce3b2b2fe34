import path from "node:path";
import type { Call } from "../../engine/call.js";
import { serversFor } from "../../lsp/catalog.js";
import { groupBy, itemAt } from "../../model/collections.js";

/** Groups paths by the id of their language server, largest group first. */
export function byServer({ engine, snapshot }: Call, paths: readonly string[]): [string, string[]][] {
  const kinds = groupBy(paths, (each) => path.extname(each) || path.basename(each));
  const served = [...kinds.values()].flatMap((alike) => {
    const first = snapshot.tryRead(itemAt(alike, 0));
    const launch = first.ok ? engine.servers.launchFor(first.value.absolute, snapshot) : first;
    const id = launch.ok
      ? launch.value.server.id
      : serversFor(engine.servers.catalog, itemAt(alike, 0), snapshot)[0]?.id;
    return id ? [{ id, alike }] : [];
  });
  return [...groupBy(served, ({ id }) => id)]
    .map(([id, groups]): [string, string[]] => [id, groups.flatMap(({ alike }) => alike).sort()])
    .sort(([, a], [, b]) => b.length - a.length);
}
