// The ways in which a unit runs with no code that names it: conventions, decorators, reflection and libraries.
import { remember } from "../../model/collections.js";
import type { Spot } from "../../resolve/edge.js";
import { isDistinctive } from "../../resolve/linked-files.js";
import { targetsOf } from "../../resolve/values.js";
import type { Unit } from "../../syntax/facts.js";
import { folderOf, isBelow, type Project } from "../project.js";
import type { Loading } from "./loading.js";
import { COST, guessFrom, type Node, type Rule, topOf } from "./rules.js";
import { definerOf, nodeAround, nodeAt } from "./sites.js";
import type { WholeModules } from "./whole-modules.js";

export interface Subject {
  node: Node;
  unit: Unit;
  /** For a method, the types of which one must be made. */
  owners: Node[];
  /** Whether any code names it. */
  isUsed: boolean;
  /** The strings that spell its name. */
  strings: readonly Spot[];
}

export class Unseen {
  private readonly sites = new Map<string, Spot[]>();
  #generatedWords?: Set<string>;

  constructor(
    private readonly project: Project,
    private readonly loading: Loading,
    private readonly wholeModules: WholeModules,
  ) {}

  rulesFor(subject: Subject): Rule[] {
    const isMember = this.project.edges.resolver.isMethod(subject.node);
    return [
      ...this.byDecorator(subject),
      ...this.bySpelling(subject, isMember),
      ...(isMember ? this.onInstance(subject) : this.inModule(subject)),
    ];
  }

  private holdersOf({ node, owners }: Subject): Node[] {
    return owners.length > 0 ? owners : [definerOf(this.project, node)];
  }

  private byDecorator(subject: Subject): Rule[] {
    const { node, unit, isUsed } = subject;
    const { fixture, plainDecorator } = this.project.conventionsOf(node.path);
    const decorators = unit.decorators?.filter((each) => !plainDecorator?.test(each)) ?? [];
    const asFixture = decorators.find((each) => fixture?.test(each));
    if (asFixture) return this.asFixture(subject, asFixture);
    // `@app.route(…)` hands the function to `app`. A bare decorator on a function with callers mostly wraps it.
    if (!decorators.some((each) => !isUsed || /^@\w+\./.test(each))) return [];
    const holders = isUsed ? this.holdersOf(subject) : [definerOf(this.project, node)];
    return holders.map((from) => ({ from, cost: COST.implicit }));
  }

  private asFixture({ node, unit }: Subject, decorator: string): Rule[] {
    const { project } = this;
    const [, name = unit.name] = /\bname\s*=\s*["'](\w+)/.exec(decorator) ?? [];
    const folder = project.conventionsOf(node.path).folderSetup?.test(node.path) ? folderOf(node.path) : ".";
    if (/\bautouse\s*=\s*True/.test(decorator)) return [{ from: topOf(node.path), cost: COST.exact }];
    if (project.tests.has(node.path) && project.imports.importersOf(node.path).length === 0) return [];
    const parameter = new RegExp(`[(,]\\s*${name}\\b`);
    const users = [...project.languages.keys()].filter(
      (file) => isBelow(folder, file) && project.roleOf(file) === "test" && project.textOf(file).includes(name),
    );
    return users.flatMap((path) => {
      const units = project.files.at(path)?.units ?? [];
      const asking = units.flatMap(({ signature = "" }, position) => (parameter.test(signature) ? [position] : []));
      const isQuoted = new RegExp(`["']${name}["']`).test(project.textOf(path));
      const nodes = asking.map((position) => nodeAt(project, path, position));
      return (isQuoted ? [...nodes, topOf(path)] : nodes).map((from) => ({ from, cost: COST.exact }));
    });
  }

  /** A string that spells the name, or the start of it, as in `getattr(self, "visit_" + kind)`. */
  private bySpelling(subject: Subject, isMember: boolean): Rule[] {
    const { project } = this;
    const { node, unit, isUsed, strings } = subject;
    const starts = [...unit.name.matchAll(/(?<=[a-z])(_|(?=[A-Z]))/g)]
      .map(({ 0: joint, index }) => unit.name.slice(0, index + joint.length))
      .filter((start) => start.endsWith("_") || (!isUsed && isMember));
    const pieces = starts.flatMap((start) =>
      this.sitesNamed(start).filter((spot) => /^(\$?\{|%s|["'`]\s*\+)/.test(project.around(spot, start).after)),
    );
    const spots = [...(isMember || !isUsed || isDistinctive(unit.name) ? strings : []), ...pieces];
    const rules = spots.flatMap((spot) => {
      const holders = isMember ? this.holdersOf(subject) : this.modulesFor(subject, spot);
      return holders.map((needs): Rule => ({ from: nodeAround(project, spot), needs, cost: COST.string }));
    });
    if (!this.generatedWords.has(unit.name) || project.files.at(node.path)?.isInFunction(node.position)) return rules;
    return [...rules, ...this.holdersOf(subject).map((from) => guessFrom(from, `generated code names ${unit.name}`))];
  }

  /** What else it takes for a string to lead to a top-level name: nothing if it spells the module too, else the module. */
  private modulesFor({ node: { path }, isUsed }: Subject, spot: Spot): (Node | undefined)[] {
    const { project } = this;
    const isQualified = /\w[.:]$/.test(project.around(spot, "").before);
    if (isQualified || !project.files.at(path)?.language.scopes.importsOnly) return [undefined];
    if (!isUsed || spot.path === path || project.roleOf(spot.path) === "test") return [topOf(path)];
    return this.wholeModules.usesOf(path).map(({ from }) => from);
  }

  private onInstance(subject: Subject): Rule[] {
    const { project } = this;
    const { node, unit, isUsed, owners } = subject;
    const { implicitMethod, subclassHook, reflection, inertBase } = project.conventionsOf(node.path);
    const { hierarchy } = project.edges;
    const holders = this.holdersOf(subject);
    if (subclassHook?.test(unit.name)) return [{ from: definerOf(project, node), cost: COST.implicit }];
    if (unit.isConstructor || unit.kind === "destructor" || implicitMethod?.test(unit.name)) {
      return holders.map((from) => ({ from, cost: unit.isConstructor ? COST.likely : COST.implicit }));
    }
    // Which methods a library's base class calls is not known.
    const isPrivate = /^(#|__)/.test(unit.name) || /\bprivate\b/.test(unit.signature ?? "");
    if (!isPrivate && hierarchy.outsideBasesAround(node).some((base) => !inertBase?.test(base))) {
      return holders.map((from) => ({ from, cost: COST.string }));
    }
    if (isUsed || isPrivate) return [];
    // No user can call it either, so it is there for a library's interface.
    if (owners.some((owner) => !project.files.unitOf(owner)?.exported || this.isAssertedToFit(owner))) {
      return holders.map((from) => guessFrom(from, `a library may call ${unit.handle}`));
    }
    if (!owners.some((owner) => this.lineageMatches(owner, reflection))) return [];
    return holders.map((from) => guessFrom(from, `the type of ${unit.handle} calls methods by computed names`));
  }

  private inModule({ node, unit, isUsed }: Subject): Rule[] {
    const { project } = this;
    const { runAtLoad, missingNameHook, subclassRegistry } = project.conventionsOf(node.path);
    const top = topOf(node.path);
    // A private value that nothing uses is there for what its initializer does.
    const isForEffect = unit.role === "value" && !unit.minor && !unit.exported && !isUsed;
    if (isForEffect || runAtLoad?.test(unit.name)) return [{ from: top, cost: COST.implicit }];
    if (missingNameHook?.test(unit.name)) return this.onMissingName(node);
    const isFound = unit.role === "type" && !isUsed && this.lineageMatches(node, subclassRegistry);
    const found = isFound ? [guessFrom(top, `a base of ${unit.handle} finds its subclasses`)] : [];
    // A manifest may name it as a command's entry.
    const isMain = unit.fn !== undefined && (unit.name === "main" || unit.name === "cli");
    if (!unit.exported && !isMain) return found;
    const whole = this.wholeModules
      .usesOf(node.path)
      .filter(({ how }) => how === "enumerated" || (how === "passed" && !isUsed));
    return [
      ...found,
      ...whole.map(({ from }) => guessFrom(from, `${from.path} takes the module ${node.path} as a whole`)),
      ...(isMain ? this.loading.starters(node.path) : this.loading.hiddenLoaders(node.path)),
    ];
  }

  /** A module's hook for missing names serves the code that uses one of the names which it spells. */
  private onMissingName(hook: Node): Rule[] {
    const { project } = this;
    const { start, end } = project.files.unitOf(hook) ?? {};
    const names =
      project
        .textOf(hook.path)
        .slice(start, end)
        .match(/(?<=(==|in|,|[({[])\s*["'])\w+(?=["'])/g) ?? [];
    const top = topOf(hook.path);
    if (names.length === 0) return [{ from: top, cost: COST.string }];
    return [...new Set(names)].flatMap((name) =>
      this.sitesNamed(name).map((spot) => ({ from: nodeAround(project, spot), needs: top, cost: COST.implicit })),
    );
  }

  private sitesNamed(name: string): Spot[] {
    const { files } = this.project;
    return remember(this.sites, name, () =>
      files.store.filesMentioning(name).flatMap(
        ({ path }) =>
          files
            .at(path)
            ?.sitesNamed(name)
            .map(([, , line, column]) => ({ path, line, column })) ?? [],
      ),
    );
  }

  /** As by Go's `var _ io.Reader = (*File)(nil)`. */
  private isAssertedToFit(type: Node): boolean {
    const name = this.project.files.unitOf(type)?.name ?? "";
    const assertions = this.project.textOf(type.path).match(/\b_ +\w+\.\w+ += .*/g) ?? [];
    return assertions.some((each) => each.split(/\W+/).includes(name));
  }

  /** Whether the text of a type, or of one that it derives from, has a pattern. */
  private lineageMatches(type: Node, pattern: RegExp | undefined): boolean {
    const { edges, files } = this.project;
    const lineage = pattern ? edges.resolver.asType(type).flatMap((each) => edges.hierarchy.lineageOf(each)) : [];
    return lineage.flatMap(targetsOf).some((each) => {
      const unit = files.unitOf(each);
      return pattern?.test(this.project.textOf(each.path).slice(unit?.start, unit?.end));
    });
  }

  /** The index leaves generated files out, yet they call code, as a gRPC stub calls its handlers. */
  private get generatedWords(): Set<string> {
    const { project } = this;
    this.#generatedWords ??= new Set(
      project.files.store
        .skipped("generated")
        .filter(({ path }) => project.isCode(path) && !/(^|\/)(dist|build)\//.test(path))
        .flatMap(({ path }) => project.textOf(path).match(/\w+(?=\()/g) ?? []),
    );
    return this.#generatedWords;
  }
}
