// Builds outlines and entries from the index, and reparses files that differ in the call's snapshot.
import type { Call } from "../engine/call.js";
import type { Definition } from "../index/reader.js";
import type { IndexView, ReadOptions } from "../index/view.js";
import { remember } from "../model/collections.js";
import type { Entry } from "../model/entry.js";
import type { Outcome } from "../model/result.js";
import { Edges } from "../resolve/edges.js";
import { LinkedFiles } from "../resolve/linked-files.js";
import { Resolver } from "../resolve/resolver.js";
import type { Target } from "../resolve/target.js";
import type { Route } from "../resolve/wiring/route.js";
import { routesOf } from "../resolve/wiring/routes.js";
import { Outline } from "./outline.js";
import { syntaxOutline } from "./outline-of.js";

/** One call's use of the index. */
export class Indexed {
  private readonly outlines = new Map<string, Promise<Outline | undefined>>();
  #edges?: Edges;

  constructor(
    readonly call: Call,
    readonly view: IndexView,
  ) {}

  get edges(): Edges {
    this.#edges ??= this.newEdges();
    return this.#edges;
  }

  /** A resolver with an empty file cache, for work that visits every file. */
  newEdges(): Edges {
    const { engine, signal } = this.call;
    const files = new LinkedFiles(this.view.store, engine.languages, engine.importGraphs.modulesOf(this.view));
    return new Edges(new Resolver(files), () => this.importGraph(), signal);
  }

  importGraph() {
    return this.call.engine.importGraphs.graphOf(this.view);
  }

  /** All routes, with those in tests, samples and vendored code last. */
  async routes(): Promise<readonly Route[]> {
    const isNonSource = ({ spot }: Route) => Number(this.view.roles.roleOf(spot.path) !== "source");
    return (await this.importGraph()).routes(() =>
      routesOf(this.edges.resolver).sort((a, b) => isNonSource(a) - isNonSource(b)),
    );
  }

  /** The index's id for a unit, if it has one. */
  targetOf(path: string, handle: string): Target | undefined {
    const position = this.edges.resolver.files.at(path)?.units.findIndex((unit) => unit.handle === handle) ?? -1;
    return position === -1 ? undefined : { path, position };
  }

  /** The stored outline, which has no flow facts. Reparses a file that has changed; undefined if it is gone. */
  outlineOf(path: string): Promise<Outline | undefined> {
    return remember(this.outlines, path, async () => {
      const file = this.call.snapshot.tryRead(path);
      if (!file.ok) return undefined;
      const stored = this.view.store.file(path);
      if (stored?.hash !== file.value.hash) return syntaxOutline(this.call, file.value);
      return new Outline(file.value, stored.language, this.view.store.outlineOf(stored).units, []);
    });
  }

  async entriesOf(definitions: readonly Pick<Definition, "path" | "position" | "handle">[]): Promise<Entry[]> {
    const entries: Entry[] = [];
    for (const { path, position, handle } of definitions) {
      const outline = await this.outlineOf(path);
      const there = outline?.units[position];
      const unit = there?.handle === handle ? there : outline?.units.find((each) => each.handle === handle);
      if (outline && unit) entries.push(outline.entry(unit));
    }
    return entries;
  }
}

/** Runs `ask` on the index. `options` say how long to wait for it to be built. */
export function withIndex<T>(
  call: Call,
  options: ReadOptions,
  ask: (index: Indexed) => T | Promise<T>,
): Promise<Outcome<T>> {
  return call.engine.index.read(call, options, (view) => ask(new Indexed(call, view)));
}
