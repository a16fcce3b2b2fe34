// The ways in which a unit runs with no code that names it: conventions, decorators, reflection and libraries.
import { groupBy, remember } from "../../model/collections.js";
import type { Spot } from "../../resolve/edge.js";
import { isDistinctive } from "../../resolve/linked-files.js";
import { isSameTarget } from "../../resolve/target.js";
import { targetsOf } from "../../resolve/values.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import type { HiddenLoading } from "./hidden-loading.js";
import type { Mentions } from "./mentions.js";
import { COST, guessFrom, type Node, type Rule, topOf, valueOfModule } from "./rules.js";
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

export class ImplicitUses {
  private readonly reflecting = new Map<string, boolean>();

  constructor(
    private readonly project: Project,
    private readonly loading: HiddenLoading,
    private readonly wholeModules: WholeModules,
    private readonly mentions: Mentions,
  ) {}

  async rulesFor(subject: Subject): Promise<Rule[]> {
    const isMember = this.project.edges.resolver.isMethod(subject.node);
    return [
      ...this.byDecorator(subject),
      ...this.bySpelling(subject, isMember),
      ...(isMember ? this.onInstance(subject) : this.inModule(subject)),
      ...(isMember ? await this.byTemplate(subject) : []),
    ];
  }

  /** A template in a string runs with the code around it. Which code renders a template file is not known. */
  private async byTemplate(subject: Subject): Promise<Rule[]> {
    const { project } = this;
    const { unit } = subject;
    const spots = await this.mentions.inTemplates(unit.name);
    return this.holdersOf(subject).flatMap((holder) =>
      spots.map(({ path, line }) => {
        const units = project.isCode(path) ? project.files.at(path)?.units : undefined;
        if (!units) return guessFrom(holder, `the template ${path} names ${unit.name}`);
        const position = units.findLastIndex(({ startLine, endLine }) => startLine <= line && line <= endLine);
        return { from: nodeAt(project, path, position), needs: holder, cost: COST.string };
      }),
    );
  }

  private holdersOf({ node, owners }: Subject): Node[] {
    return owners.length > 0 ? owners : [definerOf(this.project, node)];
  }

  private byDecorator(subject: Subject): Rule[] {
    const { node, unit, isUsed } = subject;
    const { plainDecorator } = this.project.conventionsOf(node.path);
    const decorators = unit.decorators?.filter((each) => !plainDecorator?.test(each)) ?? [];
    // `@app.route(…)` hands the function to `app`. A bare decorator on a function with callers mostly wraps it.
    if (!decorators.some((each) => !isUsed || /^@\w+\./.test(each))) return [];
    return this.holdersOf(subject).map((from) => ({ from, cost: COST.implicit }));
  }

  /** A string that spells the name, or the start of it, as in `getattr(self, "visit_" + kind)`. */
  private bySpelling(subject: Subject, isMember: boolean): Rule[] {
    const { project } = this;
    const { node, unit, isUsed, strings } = subject;
    const starts = [...unit.name.matchAll(/(?<=[a-z])(_|(?=[A-Z]))/g)]
      .map(({ 0: joint, index }) => unit.name.slice(0, index + joint.length))
      .filter((start) => start.endsWith("_") || (!isUsed && isMember));
    const pieces = starts.flatMap((start) =>
      this.mentions.inCode(start).filter((spot) => /^(\$?\{|%s|["'`]\s*\+)/.test(project.around(spot, start).after)),
    );
    // A plain word in a string is seldom meant as a name, unless some code takes members by computed names.
    const isName = (path: string) =>
      !isUsed || isDistinctive(unit.name) || (isMember && this.isReflected(subject, path));
    const spots = [
      ...[...groupBy(strings, ({ path }) => path)].flatMap(([path, inFile]) => (isName(path) ? inFile : [])),
      ...pieces,
    ];
    const rules = spots.flatMap((spot) => {
      const holders = isMember ? this.holdersOf(subject) : this.modulesFor(subject, spot);
      return holders.map((needs): Rule => ({ from: nodeAround(project, spot), needs, cost: COST.string }));
    });
    if (!this.mentions.isInGeneratedCode(unit.name) || project.files.at(node.path)?.isInFunction(node.position))
      return rules;
    return [...rules, ...this.holdersOf(subject).map((from) => guessFrom(from, `generated code names ${unit.name}`))];
  }

  private isReflected({ node, owners }: Subject, path: string): boolean {
    const { project } = this;
    const { computedMember } = project.conventionsOf(path);
    const hasOne = (file: string) =>
      remember(this.reflecting, file, () => computedMember?.test(project.textOf(file)) ?? true);
    return hasOne(path) || hasOne(node.path) || owners.some((owner) => this.lineageMatches(owner, computedMember));
  }

  /** What else it takes for a string to lead to a top-level name: nothing if it spells the module too, else the module. */
  private modulesFor({ node: { path }, isUsed }: Subject, spot: Spot): (Node | undefined)[] {
    const { project } = this;
    const isQualified = /\w[.:]$/.test(project.around(spot, "").before);
    if (isQualified || !project.files.at(path)?.language.scopes.importsOnly) return [undefined];
    if (!isUsed || spot.path === path || project.roleOf(spot.path) === "test") return [topOf(path)];
    return [valueOfModule(path)];
  }

  private onInstance(subject: Subject): Rule[] {
    const { project } = this;
    const { node, unit, isUsed, owners } = subject;
    const { implicitMethod, subclassHook, definitionHook, reflection, inertBase } = project.conventionsOf(node.path);
    const { hierarchy } = project.edges;
    const holders = this.holdersOf(subject);
    if (definitionHook?.test(unit.name)) return [{ from: definerOf(project, node), cost: COST.implicit }];
    if (subclassHook?.test(unit.name)) return owners.flatMap((owner) => this.onSubclassing(owner));
    const isImplicit = implicitMethod?.test(unit.name) && this.mayFitLibrary(subject);
    if (unit.isConstructor || unit.kind === "destructor" || isImplicit) {
      return holders.map((from) => ({ from, cost: unit.isConstructor ? COST.likely : COST.implicit }));
    }
    // Which methods a library's base class calls is not known.
    const isPrivate = /^(#|__)/.test(unit.name) || /\bprivate\b/.test(unit.signature ?? "");
    if (!isPrivate && hierarchy.outsideBasesAround(node).some((base) => !inertBase?.test(base))) {
      return holders.map((from) => ({ from, cost: COST.string }));
    }
    if (isUsed || isPrivate) return [];
    const objects = this.objectsOf(node, unit);
    if (objects.length > 0) return objects.map((from) => guessFrom(from, `a library may call ${unit.handle}`));
    // A private class's unused method most likely implements a library's interface.
    if (
      owners.some(
        (owner) => !project.files.unitOf(owner)?.exported || this.isAssertedToFit(owner) || this.isMostlyUnnamed(owner),
      )
    ) {
      return holders.map((from) => guessFrom(from, `a library may call ${unit.handle}`));
    }
    if (!owners.some((owner) => this.lineageMatches(owner, reflection))) return [];
    return holders.map((from) => guessFrom(from, `the type of ${unit.handle} calls methods by computed names`));
  }

  /** In Go, a method whose signature has a project type cannot implement a library's interface. */
  private mayFitLibrary({ node, unit, owners }: Subject): boolean {
    const { project } = this;
    const file = project.files.at(node.path);
    if (!file || project.familyOf(node.path) !== "go") return true;
    const isOtherType = (target: Node) =>
      !owners.some((owner) => isSameTarget(owner, target)) && project.files.unitOf(target)?.kind !== "type";
    const end = unit.start + (unit.signature?.length ?? 0);
    return !file.sites.some((site) => {
      const [, usage, line, column, position] = site;
      if (position !== node.position || usage !== "type") return false;
      const at = project.sourceOf(node.path)?.lines.offsetAt({ line, column }) ?? end;
      return unit.nameAt < at && at < end && project.edges.resolver.resolve(file, site).targets.some(isOtherType);
    });
  }

  /** The variable that a function is assigned to as a member, as by `traps.get = function () {…}`. */
  private objectsOf({ path }: Node, { handle, name }: Unit): Node[] {
    const units = this.project.files.at(path)?.units ?? [];
    const position = units.findIndex(
      (each) => `${each.name}.${name}` === handle && each.role === "value" && !each.exported,
    );
    return position === -1 ? [] : [{ path, position }];
  }

  private onSubclassing(type: Node): Rule[] {
    return this.mentions
      .inCode(this.project.files.unitOf(type)?.name ?? "")
      .filter(({ file, site }) => file.derivations.some((each) => file.sites[each.site] === site))
      .map(({ path, site }) => ({ from: definerOf(this.project, { path, position: site[4] }), cost: COST.implicit }));
  }

  private inModule({ node, unit, isUsed }: Subject): Rule[] {
    const { project } = this;
    const { runAtLoad, missingNameHook, subclassRegistry } = project.conventionsOf(node.path);
    const top = topOf(node.path);
    // An unused private value exists for its initializer's side effects.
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
      ...this.loading.scriptsCalling(node.path, unit.name),
      ...whole.map(({ from }) => guessFrom(from, `${from.path} takes the module ${node.path} as a whole`)),
      ...(isMain ? this.loading.starters(node.path) : this.loading.loadersOf(node.path)),
    ];
  }

  /** A module's `__getattr__` runs for code that uses one of the names that it compares with. */
  private onMissingName(hook: Node): Rule[] {
    const { project } = this;
    const { start, end } = project.files.unitOf(hook) ?? {};
    const names =
      project
        .textOf(hook.path)
        .slice(start, end)
        .match(/(?<=(==|in|,|\W\(|[{[])\s*["'])\w+(?=["'])/g) ?? [];
    const top = topOf(hook.path);
    if (names.length === 0) return [{ from: top, cost: COST.string }];
    return [...new Set(names)].flatMap((name) =>
      this.mentions
        .inCode(name)
        .filter(({ path, site }) => site[1] !== "string" || project.roleOf(path) === "test")
        .filter(({ file, site }) => project.edges.resolver.resolve(file, site).targets.length === 0)
        .map((spot) => ({ from: nodeAround(project, spot), needs: top, cost: COST.implicit })),
    );
  }

  /** A class that no test names, and whose methods are mostly never named, is there for some library to call. */
  private isMostlyUnnamed({ path, position }: Node): boolean {
    const { name: type = "" } = this.project.files.unitOf({ path, position }) ?? {};
    if (this.mentions.inCode(type).some((each) => this.project.roleOf(each.path) === "test")) return false;
    const methods = this.project.files
      .at(path)
      ?.units.filter(({ parent, role }) => parent === position && role === "method");
    const names =
      methods?.map(({ name }) => name).filter((name) => /^[a-z]/i.test(name) && name !== "constructor") ?? [];
    return 2 * names.filter((name) => this.mentions.inCode(name).length === 0).length > names.length;
  }

  /** Whether the code asserts that a type fits a library's interface, as in Go's `var _ io.Reader = (*File)(nil)`. */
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
}
