// From an event's emit to its listeners, and back.
import { itemAt } from "../../model/collections.js";
import type { StoredSite } from "../../syntax/indexing/sites.js";
import { keyOfEvent } from "../../syntax/indexing/terms.js";
import type { EventFact } from "../../syntax/indexing/wiring/facts.js";
import type { Basis } from "../basis.js";
import { type Edge, edgeAt, type Spot } from "../edge.js";
import type { Hierarchy } from "../hierarchy.js";
import type { LinkedFile } from "../linked-file.js";
import { isDistinctive } from "../linked-files.js";
import type { Resolver } from "../resolver.js";
import { isSameTarget, type Target } from "../target.js";
import { isInside, linkOf } from "../values.js";
import { handlersOf } from "./handlers.js";
import { Sources } from "./sources.js";

interface Located {
  file: LinkedFile;
  fact: EventFact;
}

const eventsOf = (file: LinkedFile | undefined): Located[] =>
  file?.wiring?.events.map((fact) => ({ file, fact })) ?? [];

export class Events {
  private readonly sources: Sources;

  constructor(
    private readonly resolver: Resolver,
    private readonly hierarchy: Hierarchy,
  ) {
    this.sources = new Sources(resolver.evaluator);
  }

  /** To the listeners of what the code of a unit emits. */
  outOf({ path, position }: Target): Edge[] {
    const file = this.resolver.files.at(path);
    const end = file?.units[position]?.end ?? 0;
    const isOwn = ({ file, fact: { unit } }: Located) => unit >= position && itemAt(file.units, unit).start < end;
    return eventsOf(file)
      .filter((each) => !each.fact.listener && isOwn(each))
      .flatMap((emit) =>
        this.named(emit).flatMap((other) =>
          this.listenersOf(other).flatMap((target) => this.edge(emit, other, target)),
        ),
      );
  }

  /** Edges from the emits that run a target. `uses` are the targets' other edges, which include their registrations. */
  into(targets: readonly Target[], uses: readonly Spot[]): Edge[] {
    const paths = new Set([...targets, ...uses].map(({ path }) => path));
    return [...paths]
      .flatMap((path) => eventsOf(this.resolver.files.at(path)))
      .flatMap((listener) => {
        const target = targets.find((each) => this.listenersOf(listener).some((other) => isSameTarget(each, other)));
        const emits = target ? this.named(listener).filter((other) => !other.fact.listener) : [];
        return emits.flatMap((emit) => (target ? this.edge(emit, listener, target) : []));
      });
  }

  private listenersOf({ file, fact: { listener } }: Located): Target[] {
    return listener ? handlersOf(this.resolver, file, listener) : [];
  }

  private named({ file: from, fact: { event } }: Located): Located[] {
    const { files } = this.resolver;
    return files.store
      .filesMentioning(keyOfEvent(event))
      .flatMap(({ path }) => eventsOf(files.at(path)))
      .filter(({ file, fact }) => fact.event === event && files.areRelated(from, file));
  }

  private edge(emit: Located, listener: Located, target: Target): Edge[] {
    const basis = this.basisOf(emit, listener);
    const { receiver, line, column, unit, event } = emit.fact;
    const site: StoredSite = [-1, "call", line, column, unit];
    const spelled = receiver === undefined ? undefined : emit.file.spell(receiver);
    return basis ? [{ ...edgeAt(emit.file, site, target, basis), name: event, receiver: spelled }] : [];
  }

  /**
   * Emitters that are known to differ share no events. If that is unknown, a common name such as `error` is weak
   * evidence.
   */
  private basisOf(emit: Located, listener: Located): Basis | undefined {
    const [from, to] = [this.emittersOf(emit), this.emittersOf(listener)];
    if (from.links.some((link) => to.links.includes(link))) return "event";
    if (from.isKnown && to.isKnown) return undefined;
    return isDistinctive(emit.fact.event) ? "event" : "name";
  }

  private emittersOf({ file, fact: { receiver } }: Located) {
    if (receiver === undefined) return { links: [], isKnown: false };
    const values = this.resolver.evaluator.valuesOf(file, receiver);
    const sources = this.sources.of(file, receiver).map(linkOf);
    const types = values.filter(isInside).flatMap((type) => this.hierarchy.lineageOf(type).map(linkOf));
    const isKnown =
      (values.length > 0 && values.every(isInside)) || sources.every(({ isConstructed }) => isConstructed);
    return { links: [...types, ...sources], isKnown };
  }
}
