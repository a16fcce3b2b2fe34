// Routes that a framework takes from the places of files.
import type { PageRule } from "../../languages/route-model.js";
import { EXPORTS } from "../../syntax/flow-facts.js";
import { matchOf } from "../../syntax/indexing/wiring/calls.js";
import { ANY_METHOD, joinPaths } from "../../syntax/indexing/wiring/paths.js";
import type { LinkedFile } from "../linked-file.js";
import type { Resolver } from "../resolver.js";
import type { Route } from "./route.js";

/** Folders that group or slot pages, and add nothing to their paths. */
const UNROUTED = /\/(\(.*?\)|@\w+)(?=\/|$)/g;

export function pageRoutes(resolver: Resolver): Route[] {
  const { files } = resolver;
  const all = files.store.files();
  return all.flatMap(({ path, language }) => {
    const rules = files.languages.named(language)?.routes.flatMap(({ pages = [] }) => pages) ?? [];
    const rule = rules.find(({ file }) => matchOf(file, path));
    const applies = rule && (!rule.needs || all.some((other) => matchOf(rule.needs ?? "", other.path)));
    const file = applies ? files.at(path) : undefined;
    return rule && file ? exportedRoutes(resolver, file, rule) : [];
  });
}

function exportedRoutes(resolver: Resolver, file: LinkedFile, rule: PageRule): Route[] {
  const pattern = joinPaths((matchOf(rule.file, file.path)?.groups?.path ?? "").replace(UNROUTED, ""));
  return file.links.flatMap(({ base, name = "" }, place) => {
    const match = base === EXPORTS ? matchOf(rule.exports, name) : null;
    if (!match) return [];
    const handlers = resolver.resolvePlace(file, place).targets;
    const own = handlers.find(({ path }) => path === file.path)?.position ?? -1;
    const spot = { path: file.path, line: file.units[own]?.startLine ?? 1, column: 1, unit: own };
    return [{ method: match.groups?.method ?? rule.method ?? ANY_METHOD, pattern, spot, handlers }];
  });
}
