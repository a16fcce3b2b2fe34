import type { ScopeRules } from "../../languages/language.js";
import { append, itemAt } from "../../model/collections.js";
import { covers, type Span } from "../../model/lines.js";
import {
  CONSTRUCTOR,
  EXPORTS,
  type FunctionId,
  type Parameter,
  type PlaceId,
  type SlotKind,
  TOP_LEVEL,
} from "../flow-facts.js";
import { unquoted } from "../literals.js";
import { namesBoundBy } from "../tag-tree.js";
import type { Tag } from "../tags.js";
import type { FactBuilder } from "./fact-builder.js";
import { Members, type TypeBlock } from "./members.js";

export interface Scope {
  kind: "module" | "class" | "function" | "block";
  parent?: Scope;
  /** The next outer scope that declares anything. Skipping empty scopes keeps deep nesting cheap. */
  searchedNext?: Scope;
  /** For a block. */
  start?: number;
  fn: FunctionId;
  /** The place of `this` or `self` in this scope. */
  self?: PlaceId;
  /** The class around this code. */
  type?: Tag;
  /** For a class scope, where a bare name can mean a member. */
  block?: TypeBlock;
  names: Map<string, { place: PlaceId; visibleFrom: number }[]>;
  /** For a function, where its parameters and its result's type end. */
  bodyStart?: number;
  /** Names that this function assigns without declaring them. */
  outerNames?: Set<string>;
  /** An assignment in this scope never reaches an outer variable. */
  sealed?: boolean;
}

/** The first pass over the tags: it opens the scopes and declares every name, so that a use may come first. */
export class Scopes {
  /** The place that the name at an offset declares. */
  readonly declared = new Map<number, PlaceId>();
  /** The scope that a function or class opens. */
  readonly opened = new Map<Tag, Scope>();
  /** The places of objects and classes, which their methods need before they are lowered. */
  readonly allocated = new Map<Tag, PlaceId>();
  /** Implicit parameters, such as Kotlin's `it`. */
  readonly implicit = new Map<Tag, Parameter[]>();
  /** The variables and parameters, as opposed to functions, classes and imports. */
  readonly variables = new Set<PlaceId>();
  /** The parameters that are passed by name, so that each use runs them. */
  readonly called = new Set<PlaceId>();
  /** By a tag's position. */
  private readonly around: (Scope | undefined)[];
  private readonly members: Members;
  private readonly typeAliases = new Set<PlaceId>();
  private readonly top: Scope = { kind: "module", fn: TOP_LEVEL, names: new Map() };

  constructor(
    private readonly builder: FactBuilder,
    private readonly rules: ScopeRules,
    root: Tag,
    size: number,
  ) {
    this.around = new Array(size);
    this.members = new Members(rules.memberNames);
    for (const tag of root.children) this.visit(tag, this.top);
    for (const scope of this.around) {
      const parent = scope?.parent;
      if (scope && parent?.names.size === 0 && !parent.block) scope.searchedNext = parent.searchedNext ?? parent.parent;
    }
    if (rules.exports === "all") this.exportTopLevel();
  }

  of(tag: Tag): Scope {
    return this.around[tag.position] ?? this.top;
  }

  /** `wanted` says what kind of name this is, since a variable does not always shadow a type or a method. */
  lookUp(name: string, from: Scope, at: number, wanted?: "type" | "method"): PlaceId | undefined {
    const { implicitSelf, classBodyScope } = this.rules;
    for (let scope: Scope | undefined = from; scope; scope = scope.searchedNext ?? scope.parent) {
      if (scope.kind === "class" && !implicitSelf && !(classBodyScope && scope === from)) continue;
      const found = scope.names.get(name)?.findLast(({ visibleFrom }) => visibleFrom <= at);
      if (found && this.variables.has(found.place) && wanted && this.isOtherKind(wanted, found.place, scope, at))
        continue;
      if (found) return found.place;
      const holder = scope.block && this.members.holderOf(scope.block, name);
      if (holder !== undefined) return this.builder.field(holder, name, at);
    }
    const { self } = from;
    return self !== undefined && this.members.looksLikeOne(name) ? this.builder.field(self, name, at) : undefined;
  }

  private isOtherKind(wanted: "type" | "method", variable: PlaceId, scope: Scope, at: number): boolean {
    if (wanted === "method") return scope.kind !== "class";
    if (scope.kind === "class") return this.rules.implicitSelf && !this.typeAliases.has(variable);
    return at < (scope.bodyStart ?? 0);
  }

  /** The module of an import. A path that is written in several nodes is joined. */
  moduleOf(tag: Tag): string {
    const steps = tag.parts("module").map((step) => unquoted(this.builder.textOf(step)));
    return steps.join(tag.setting("separator") ?? ".");
  }

  allocation(tag: Tag, scope: Scope): PlaceId {
    const place =
      this.allocated.get(tag) ?? this.builder.allocate(tag.kind === "class" ? "class" : "object", scope.fn, tag.start);
    this.allocated.set(tag, place);
    return place;
  }

  private visit(tag: Tag, scope: Scope): void {
    this.around[tag.position] = scope;
    const inner = this.enter(tag, scope);
    const evaluatedOutside = tag.setting("evaluated") === "outside" ? tag.part("value") : undefined;
    for (const child of tag.children) {
      this.visit(child, evaluatedOutside && covers(evaluatedOutside, child) ? (scope.parent ?? scope) : inner);
    }
  }

  /** Declares what the tag introduces, and gives the scope of its children. */
  private enter(tag: Tag, scope: Scope): Scope {
    switch (tag.kind) {
      case "scope":
        return scopeIn(scope, "block", { start: tag.start });
      case "function":
        return this.enterFunction(tag, scope);
      case "class":
        return this.enterClass(tag, scope);
      case "declare":
        for (const target of tag.parts("target")) {
          for (const name of namesBoundBy(tag, target)) this.declareVariable(tag, name, scope);
        }
        return scope;
      case "import": {
        const local = this.localNameOf(tag);
        if (local) this.declared.set(tag.start, this.bind(local, "import", scope, tag.start, 0));
        return scope;
      }
      case "outer": {
        const home = functionScopeOf(scope);
        home.outerNames ??= new Set();
        for (const name of tag.parts("name")) home.outerNames.add(this.builder.textOf(name));
        return scope;
      }
      default:
        return scope;
    }
  }

  private enterFunction(tag: Tag, scope: Scope): Scope {
    const fn = this.builder.addFunction(tag, scope.fn, tag.has("async"));
    const owner = this.rules.implicitSelf ? tag.part("owner") : undefined;
    const outer = owner ? this.classScope(tag, owner, scope) : scope;
    const inner = scopeIn(outer, "function", {
      fn,
      sealed: tag.has("sealed"),
      bodyStart: tag.part("body")?.start ?? tag.end,
    });
    const literal = tag.parent?.kind === "property" ? tag.parent.parent : undefined;
    if (tag.has("method") && literal?.kind === "object") inner.self = this.allocation(literal, scope);
    else if (tag.setting("self") === "own") inner.self = this.builder.slot("self", "this", fn, tag.start);
    this.opened.set(tag, inner);

    const name = tag.part("name");
    if (name && owner && outer.block && !tag.has("constructor"))
      this.members.add(outer.block, this.builder.textOf(name), false);
    if (name && !tag.part("owner")) {
      const home = tag.setting("scope") === "own" ? inner : scope;
      const spelled = tag.has("constructor") ? CONSTRUCTOR : unquoted(this.builder.textOf(name));
      this.declared.set(name.start, this.bind(spelled, "local", home, name.start, 0, tag.has("static")));
    }
    for (const parameter of [...tag.parts("receiver"), ...tag.parts("parameter")]) {
      for (const bound of namesBoundBy(tag, parameter)) this.declare(bound, "parameter", inner, 0);
    }
    for (const unwritten of tag.setting("implicit")?.split(" ") ?? []) {
      const place = this.bind(unwritten, "parameter", inner, tag.start, 0);
      append(this.implicit, tag, { place, name: unwritten, rest: false });
      this.variables.add(place);
    }
    return inner;
  }

  private enterClass(tag: Tag, scope: Scope): Scope {
    const name = tag.part("name");
    if (name) this.declared.set(name.start, this.bind(this.builder.textOf(name), "local", scope, name.start, 0, true));
    const inner = Object.assign(this.classScope(tag, name ?? tag.part("reopens"), scope), { type: tag, sealed: true });
    this.opened.set(tag, inner);
    return inner;
  }

  private classScope(tag: Tag, name: Span | undefined, scope: Scope): Scope {
    const kind = tag.kind === "class" && tag.has("static") ? "module" : "self";
    const self = this.builder.slot(kind, tag.setting("self") ?? "this", scope.fn, tag.start);
    if (!this.rules.implicitSelf) return scopeIn(scope, "class", { self });
    const typeName = name ? this.builder.textOf(name) : `${tag.start}`;
    const block = { typeName, self, statics: this.builder.temporary(scope.fn, tag.start) };
    return scopeIn(scope, "class", { self, block });
  }

  private declareVariable(tag: Tag, name: Span, scope: Scope): void {
    const spelled = this.builder.textOf(name);
    const reach = tag.setting("scope");
    if (tag.has("member") && scope.parent?.block) this.members.add(scope.parent.block, spelled, false);
    const home = reach === "function" ? functionScopeOf(scope) : scope;
    const parameter = this.declared.get(name.start);
    if (parameter !== undefined && tag.has("called")) this.called.add(parameter);
    if (functionScopeOf(scope).outerNames?.has(spelled)) return;
    if (reach === "nearest" && canAssign(spelled, scope, name.start)) return;
    this.declare(name, "local", home, this.visibleFrom(tag, name, home), tag.has("static"));
    const place = this.declared.get(name.start);
    if (tag.has("alias") && place !== undefined) this.typeAliases.add(place);
  }

  private visibleFrom(declaration: Tag, name: Span, { kind }: Scope): number {
    if (kind === "class") return this.rules.classBodyScope ? declaration.end : 0;
    if (kind === "module" || this.rules.locals === "hoisted") return 0;
    return (declaration.parts("value").at(-1) ?? declaration.part("elements") ?? name).end;
  }

  private declare(name: Span, kind: SlotKind, scope: Scope, visibleFrom: number, isStatic = false): void {
    if (this.declared.has(name.start)) return;
    const place = this.bind(this.builder.textOf(name), kind, scope, name.start, visibleFrom, isStatic);
    this.declared.set(name.start, place);
    this.variables.add(place);
  }

  private bind(name: string, kind: SlotKind, scope: Scope, at: number, visibleFrom: number, isStatic = false): PlaceId {
    const earlier = scope.names.get(name)?.at(-1);
    if (earlier && visibleFrom === 0) return earlier.place;
    const place =
      scope.kind === "class" && scope.self !== undefined && kind !== "import"
        ? this.builder.field(scope.block ? this.members.add(scope.block, name, isStatic) : scope.self, name, at)
        : this.builder.slot(kind === "local" && scope.kind === "module" ? "module" : kind, name, scope.fn, at);
    if (scope.start !== undefined) itemAt(this.builder.facts.places, place).block = scope.start;
    append(scope.names, name, { place, visibleFrom });
    return place;
  }

  private localNameOf(tag: Tag): string | undefined {
    const local = tag.part("local");
    if (local) return this.builder.textOf(local);
    const segments = this.moduleOf(tag).split(/[./:\\]+/);
    if (tag.setting("local") === "head") return segments[0];
    // A trailing major version is no part of a package's name.
    return tag.setting("local") === "tail" ? segments.findLast((segment) => !/^v\d+$/.test(segment)) : undefined;
  }

  private exportTopLevel(): void {
    for (const [name, bindings] of this.top.names) {
      for (const { place } of bindings) {
        const at = this.builder.facts.places[place]?.at ?? 0;
        this.builder.move("export", place, this.builder.field(EXPORTS, name, at), TOP_LEVEL, at);
      }
    }
  }
}

/** A spread would give each scope its own hidden class in V8, which slows every later access. */
function scopeIn(parent: Scope, kind: Scope["kind"], own: Partial<Scope>): Scope {
  return Object.assign({ kind, parent, fn: parent.fn, self: parent.self, type: parent.type, names: new Map() }, own);
}

function canAssign(name: string, from: Scope, at: number): boolean {
  for (let scope: Scope | undefined = from; scope; scope = scope.sealed ? undefined : scope.parent) {
    if (scope.names.get(name)?.some(({ visibleFrom }) => visibleFrom <= at)) return true;
  }
  return false;
}

function functionScopeOf(scope: Scope): Scope {
  let home = scope;
  while (home.kind === "block" && home.parent) home = home.parent;
  return home;
}
