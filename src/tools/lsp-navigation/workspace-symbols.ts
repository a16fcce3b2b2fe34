// The `workspaceSymbols` operation, which asks each server and project that may know the name.
import { existsSync } from "node:fs";
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { canUse } from "../../lsp/catalog.js";
import { remember, uniqueBy } from "../../model/collections.js";
import { count } from "../../model/text.js";
import { findFiles, listFiles } from "../../search/ripgrep.js";
import { packageJson } from "../../workspace/package.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { byServer } from "../common/by-server.js";
import { type Answer, unavailable } from "../tool.js";
import { declarationsByName } from "./declarations.js";
import { listPlaces } from "./locations.js";
import { confirmed, type Found, inOrder } from "./places.js";
import { type Arguments, badCall } from "./request.js";
import { extensionOf } from "./source.js";

/** Limited, because each project must be loaded before it can be searched. */
const MAX_PROJECTS = 12;

/** One file of each project, since a server searches only the projects that it has loaded. */
function onePerProject({ engine }: Call, paths: readonly string[]): string[] {
  const { root, fence } = engine.workspace;
  const markers = packageJson<string[]>("grammars", "project-markers.json");
  const projectOf = (folder: string): string => {
    const isTop = folder === path.dirname(folder) || !fence.contains(path.dirname(folder));
    return isTop || markers.some((marker) => existsSync(path.join(folder, marker)))
      ? folder
      : projectOf(path.dirname(folder));
  };
  const folders = new Map<string, string>();
  return uniqueBy(paths, (each) => {
    const folder = path.dirname(path.resolve(root, each));
    return remember(folders, folder, () => projectOf(folder));
  });
}

/** Asks the servers of these files. `refusals` are from servers that are missing or do not offer the search. */
async function askServers(call: Call, query: string, groups: [string, string[]][], declaring: readonly string[]) {
  const { engine, snapshot, signal } = call;
  const found: Found[] = [];
  const [gaps, refusals]: [string[], string[]] = [[], []];
  let wasAnswered = false;
  for (const [id, paths] of groups) {
    const projects = onePerProject(call, paths);
    if (projects.length > MAX_PROJECTS)
      gaps.push(`${id} was asked about ${MAX_PROJECTS} of ${projects.length} projects; path picks one`);
    // A file that declares the name but is in no answer may be excluded from its project, so ask from that file too.
    const strays = paths.filter((each) => declaring.includes(each)).slice(0, MAX_PROJECTS);
    for (const each of new Set([...projects.slice(0, MAX_PROJECTS), ...strays])) {
      const seed = snapshot.tryRead(each);
      if (!seed.ok || (!projects.includes(each) && found.some(({ absolute }) => absolute === seed.value.absolute)))
        continue;
      const session = await engine.servers.session(seed.value, { semantic: "wait", snapshot, signal });
      const answer = session.ok ? await session.value.workspaceSymbols(query, seed.value) : session;
      if (!answer.ok) {
        const isAble = session.ok
          ? session.value.operations().includes("workspaceSymbols")
          : engine.servers.launchFor(seed.value.absolute, snapshot).ok;
        (isAble ? gaps : refusals).push(answer.reason);
        break;
      }
      wasAnswered = true;
      const own = answer.value.filter(({ absolute }) => engine.workspace.fence.allows(absolute));
      found.push(...own.map((symbol) => confirmed(symbol, symbol.kind)));
    }
  }
  return { found, gaps, refusals, wasAnswered };
}

export async function workspaceSymbols(call: Call, args: Arguments, file: SourceFile | undefined): Promise<Answer> {
  const { engine, signal } = call;
  const { workspace, servers, languages } = engine;
  const query = (args.query ?? args.symbol)?.trim();
  if (!query) throw badCall("workspaceSymbols needs a query", "Give query: a name, or a part of one.");
  const like = file?.path ?? (args.language && `any${extensionOf(servers.catalog, args.language)}`);
  const accept = (each: string) => !like || canUse(servers.catalog, each, like);
  const search = await findFiles(workspace, { pattern: query, ignoreCase: true, accept, signal });
  const holding = byServer(call, [...(file ? [file.path] : []), ...search.files.map((each) => each.path)]);
  // Servers match fuzzily, so ask the main one even if no file contains the query.
  const groups =
    holding.length > 0 ? holding : byServer(call, (await listFiles(workspace, { accept, signal })).files).slice(0, 1);
  const declared = await declarationsByName(
    call,
    query,
    (each) => accept(each) && languages.forPath(each) !== undefined,
  );
  const declaring = declared.map(({ absolute }) => workspace.fence.display(absolute));
  const { found, gaps, refusals, wasAnswered } = await askServers(call, query, groups, declaring);
  if (groups.length === 0) refusals.push("no file here has a language server");

  const missed = declared.filter(({ absolute }) => !found.some((each) => each.absolute === absolute));
  if (!wasAnswered && missed.length === 0) return unavailable(...gaps, ...refusals);
  const matchRank = ({ name = "" }: Found) => {
    const at = name.toLowerCase().indexOf(query.toLowerCase());
    // Exact matches first, then prefixes, then substrings, then fuzzy matches.
    return [name === query, at === 0, at > 0, true].indexOf(true);
  };
  const distinct = uniqueBy(inOrder(found), ({ absolute, start, name }) => `${absolute}:${start.line}:${name}`);
  const unlisted = refusals.length > 0 ? refusals : ["no server listed the unconfirmed ones"];
  return listPlaces(call, args, undefined, {
    heading: `${count(distinct.length + missed.length, "symbol")} like ${query}`,
    found: [...distinct.sort((a, b) => matchRank(a) - matchRank(b)), ...missed],
    gaps: [...gaps, ...(missed.length > 0 ? unlisted : []), ...search.gaps],
    remarks: refusals,
  });
}
