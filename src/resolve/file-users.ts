// Who uses the definitions of one file, all in one pass.
import { setImmediate as nextTurn } from "node:timers/promises";
import { nameOfLink } from "../syntax/indexing/links.js";
import { type Edge, inSourceOrder, isFirm } from "./edge.js";
import type { Edges } from "./edges.js";
import type { FileUsers, ImportGraph } from "./import-graph.js";
import { isDistinctive } from "./linked-files.js";

const MOST_FILES = 300;
const FILES_A_TURN = 25;

export async function usersOfFile(edges: Edges, graph: ImportGraph, path: string): Promise<FileUsers> {
  const { files } = edges.resolver;
  const home = files.at(path);
  if (!home) return { edges: [], unread: 0 };
  const symbols = home.units.filter(({ category }, position) => category === "symbol" && !home.isInFunction(position));
  const names = new Set(symbols.map(({ name }) => name));
  const rings = graph.ringsAround(path);
  const reaching = new Set([...rings.flat(), ...files.neighboursOf(home)]);
  // Where names need an import, a file that does not import this one is read only for a distinctive name.
  const mayUse = (name: string, other: string) =>
    !home.language.scopes.importsOnly || reaching.has(other) || isDistinctive(name);
  const mentioning = [...names]
    .map((name) => files.store.filesMentioning(name).flatMap((other) => (mayUse(name, other.path) ? [other.path] : [])))
    .sort((a, b) => a.length - b.length);
  const importers = new Set(rings[0]);
  const candidates = [...new Set([...importers, ...mentioning.flat()])].filter((other) => other !== path);
  const found: Edge[][] = [];
  for (const other of candidates.slice(0, MOST_FILES)) {
    if (found.length % FILES_A_TURN === FILES_A_TURN - 1) await nextTurn();
    const file = files.at(other);
    const uses = file?.sites.flatMap((site) => {
      const [place, usage] = site;
      const link = file.link(place);
      const mayLeadHere = names.has(nameOfLink(link)) || link.imported !== undefined;
      return mayLeadHere && usage !== "import" && usage !== "export" ? edges.fromSite(file, site) : [];
    });
    found.push(uses?.filter((edge) => edge.target.path === path && isFirm(edge)) ?? []);
  }
  return { edges: found.flat().sort(inSourceOrder), unread: Math.max(0, candidates.length - MOST_FILES) };
}
