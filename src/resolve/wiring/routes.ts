// The routes of a project, with the prefixes of their mounts joined and their handlers resolved.
import { append, uniqueBy } from "../../model/collections.js";
import { EXPORTS } from "../../syntax/flow-facts.js";
import type { Link } from "../../syntax/indexing/links.js";
import { HAS_ROUTES } from "../../syntax/indexing/terms.js";
import type { MountFact, RouteFact } from "../../syntax/indexing/wiring/facts.js";
import { joinPaths } from "../../syntax/indexing/wiring/paths.js";
import type { LinkedFile } from "../linked-file.js";
import type { Resolver } from "../resolver.js";
import { isInside, linkOf, type Reached } from "../values.js";
import { handlersOf } from "./handlers.js";
import { pageRoutes } from "./pages.js";
import type { Route } from "./route.js";
import { Sources } from "./sources.js";

/** Where a router is mounted. */
interface Mount extends Pick<MountFact, "prefix" | "isOwn" | "replaces"> {
  parents: Link[];
}

const MOST_PREFIXES = 8;

export function routesOf(resolver: Resolver): Route[] {
  const { files } = resolver;
  const wired = files.store.filesMentioning(HAS_ROUTES).flatMap(({ path }) => files.at(path) ?? []);
  return [...new RouteTable(resolver, wired).routes(), ...pageRoutes(resolver)];
}

class RouteTable {
  private readonly sources: Sources;
  private readonly mounts = new Map<Link, Mount[]>();

  constructor(
    private readonly resolver: Resolver,
    private readonly files: readonly LinkedFile[],
  ) {
    const groups = files.flatMap((file) =>
      (file.wiring?.mounts ?? []).flatMap(({ router, isOwn }) =>
        isOwn && typeof router === "number" ? [file.link(router)] : [],
      ),
    );
    const makers = new Set(groups);
    this.sources = new Sources(resolver.evaluator, (link) => makers.has(link));
    for (const file of files) this.addMountsIn(file);
  }

  routes(): Route[] {
    const globalPrefix = this.files.map(({ wiring }) => wiring?.globalPrefix).find(Boolean) ?? "";
    return this.files.flatMap((file) =>
      (file.wiring?.routes ?? []).flatMap((fact) => {
        const prefixes = fact.isDecorated
          ? [globalPrefix]
          : this.routersAt(file, fact.receiver).flatMap((router) => this.prefixesOf(router));
        return [...new Set(prefixes)].flatMap((prefix) => this.routeOf(file, fact, prefix) ?? []);
      }),
    );
  }

  private routeOf(file: LinkedFile, fact: RouteFact, prefix: string): Route | undefined {
    const { method, line, column, unit, handler, isCertain } = fact;
    const byFile = file.language.routes.flatMap(({ filePrefixes = {} }) => Object.entries(filePrefixes));
    const pattern = joinPaths(byFile.find(([path]) => new RegExp(path).test(file.path))?.[1] ?? "", prefix, fact.path);
    const handlers = handlersOf(this.resolver, file, handler, pattern);
    const isRoute = isCertain || handlers.some((each) => this.resolver.files.unitOf(each)?.fn !== undefined);
    return isRoute ? { method, pattern, spot: { path: file.path, line, column, unit }, handlers } : undefined;
  }

  private addMountsIn(file: LinkedFile): void {
    for (const { parent, router, ...mount } of file.wiring?.mounts ?? []) {
      const parents = this.routersAt(file, parent);
      for (const child of this.mounted(file, router, mount.isOwn)) append(this.mounts, child, { ...mount, parents });
    }
    for (const [router, callee, position] of file.wiring?.passes ?? []) {
      const functions = this.resolver.evaluator.valuesOf(file, callee).filter(isInside);
      for (const parameter of functions.flatMap((fn) => parameterOf(fn, position))) {
        append(this.mounts, parameter, { prefix: "", parents: this.routersAt(file, router) });
      }
    }
  }

  private mounted(file: LinkedFile, router: MountFact["router"], isOwn = false): Link[] {
    const { files } = this.resolver;
    if (typeof router === "string") {
      return files.modules
        .resolve(file.language, file.path, router)
        .flatMap((path) => files.at(path)?.link(EXPORTS) ?? []);
    }
    if (isOwn) return [file.link(router)];
    return this.sources
      .of(file, router)
      .flatMap((source) => (linkOf(source).kind === "function" ? parameterOf(source, 0) : [linkOf(source)]));
  }

  /** Routes with no receiver belong to their file. */
  private routersAt(file: LinkedFile, place: number | undefined): Link[] {
    return place === undefined ? [file.link(EXPORTS)] : this.sources.of(file, place).map(linkOf);
  }

  /** One for each way from the router up to one that is mounted nowhere. */
  private prefixesOf(router: Link, below: readonly Link[] = []): string[] {
    const mounts = below.includes(router) ? [] : (this.mounts.get(router) ?? []);
    const above = ({ parents, prefix }: Mount) =>
      parents.flatMap((parent) => this.prefixesOf(parent, [...below, router])).map((outer) => joinPaths(outer, prefix));
    const own = mounts.find(({ isOwn }) => isOwn);
    const others = mounts.filter((mount) => mount !== own);
    if (others.length === 0) return own ? above(own) : [""];
    const joined = others.flatMap((mount) =>
      above(mount).map((outer) => joinPaths(outer, mount.replaces ? "" : (own?.prefix ?? ""))),
    );
    return uniqueBy(joined, String).slice(0, MOST_PREFIXES);
  }
}

function parameterOf({ file, place }: Reached, position: number): Link[] {
  const parameter = file.wiring?.parameters[place]?.[position];
  return parameter === undefined ? [] : [file.link(parameter)];
}
