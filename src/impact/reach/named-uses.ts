// The rules that follow from the code which names a definition.
import { isBuiltin } from "node:module";
import { escapedForRegex } from "../../model/text.js";
import { type Edge, isFirm } from "../../resolve/edge.js";
import type { Unit } from "../../syntax/facts.js";
import type { Project } from "../project.js";
import { type Node, type Rule, ruleOfEdge, topOf, valueOfModule } from "./rules.js";
import { isInImport, nodeAt, runnerOf, runs } from "./sites.js";

const DISPATCHED = ["override", "interface", "unique name"];

export class NamedUses {
  constructor(private readonly project: Project) {}

  /**
   * The rules for a function or a value. A method counts only for a test that can also create an instance of an owner.
   */
  running(node: Node, unit: Unit, uses: readonly Edge[], owners: readonly Node[], isMade: boolean): Rule[] {
    const { project } = this;
    const edges = [...uses.filter((edge) => this.isRun(edge, unit)), ...project.edges.emitsInto([node], uses)];
    const isNamed = edges.some(isFirm);
    // Where classes declare their interfaces, a match by shape alone is weak evidence.
    const fitsOnlyByShape = () =>
      !project.conventionsOf(node.path).typesAreMade && project.edges.hierarchy.clausesAround(node).length === 0;
    return edges.flatMap((found) => {
      const edge: Edge =
        found.basis === "interface" && fitsOnlyByShape() ? { ...found, confidence: "name-only" } : found;
      const from = runnerOf(project, edge);
      const isDispatched = !isFirm(edge) || DISPATCHED.includes(edge.basis);
      const mayBeReplaced = edge.basis === "receiver" && isMade && owners.some(({ inheriting }) => inheriting);
      if (!isDispatched && !mayBeReplaced && (!isMade || this.needsNoMaking(edge, unit))) {
        return [{ ...ruleOfEdge(edge, from), keeper: this.keeperOf(edge) }];
      }
      // If only a library creates instances, a test's own call by name still suggests that it has one.
      const needsMaking = isMade || (owners.length > 0 && !isFirm(edge) && project.roleOf(edge.path) !== "test");
      return needsMaking ? owners.map((owner) => ruleOfEdge(edge, from, owner)) : this.byName(edge, from, isNamed);
    });
  }

  /** The rules for creating an instance of a type. */
  making(uses: readonly Edge[]): Rule[] {
    const { project } = this;
    const edges = uses.filter((edge) => this.mayMake(edge) && (isFirm(edge) || !this.isOfPackage(edge)));
    const isNamed = edges.some(isFirm);
    return edges.flatMap((edge) => {
      // An instance in a constant counts only for the constant's users.
      const from = this.sourceOf(edge)?.role === "value" ? this.nodeOf(edge) : runnerOf(project, edge);
      return isFirm(edge) ? [ruleOfEdge(edge, from)] : this.byName(edge, from, isNamed);
    });
  }

  private isRun(edge: Edge, unit: Unit): boolean {
    const { project } = this;
    if (edge.usage === "type") return unit.role === "value" && project.conventionsOf(edge.path).typesAreMade === true;
    if (edge.usage === "write" && unit.role === "value" && unit.parent === undefined) return false;
    if (!isFirm(edge) && this.isOfPackage(edge)) return false;
    if (edge.usage !== "read") return runs(edge);
    const { before, after } = project.around(edge, edge.name);
    // `visit.SKIP = …` and `@size.setter` extend a function without calling it.
    const isExtended =
      (unit.role === "function" && /^(\.\w+)+\s*=[^=]/.test(after)) || /^\.(setter|deleter)$/.test(after);
    return runs(edge) && !isExtended && !isInImport(before);
  }

  /** Whether a name comes straight from an installed package. Any other import that leads nowhere may be an alias. */
  private isOfPackage({ path, site, target }: Edge): boolean {
    const { project } = this;
    const file = project.files.at(path);
    if (!file || project.edges.resolver.resolve(file, site).state !== "foreign") return false;
    const holder = file.link(site[0]).base ?? site[0];
    const links = [holder, ...(file.link(holder).from ?? [])].map((place) => file.link(place));
    const module = links.find(({ imported }) => imported)?.imported?.module;
    if (module === undefined) return false;
    const family = project.familyOf(path);
    if (family === "ecmascript") {
      const dependency = new RegExp(`"${escapedForRegex(module)}":\\s*"[~^]?\\d`);
      return isBuiltin(module) || dependency.test(project.textOf("package.json"));
    }
    // A library's object may forward to one of the project's, as a proxy does.
    if (project.edges.resolver.isMethod(target)) return false;
    // Whatever the search path, an import of project code contains the name of a project file or folder.
    const isOwn = module.startsWith(".") || module.split(/[./]/).some((step) => project.hasFileOrFolder(step));
    return family === "python" ? !isOwn : family === "go" && !isOwn && !module.includes(".");
  }

  private needsNoMaking(edge: Edge, { flags, isConstructor }: Unit): boolean {
    const { project } = this;
    if (isConstructor || flags.includes("static") || edge.basis === "receiver" || edge.basis === "event") return true;
    const file = project.files.at(edge.path);
    const isStatic = file !== undefined && project.edges.resolver.isBoundStatically(file, edge.site[0]);
    return isStatic || project.roleOf(edge.path) === "test";
  }

  /** The top-level variable that gets a call's result, or the function that a bare decorator replaces. */
  private keeperOf(edge: Edge): Node | undefined {
    const source = this.sourceOf(edge);
    if (source?.role === "value") return edge.usage === "call" ? this.nodeOf(edge) : undefined;
    const { before } = this.project.around(edge, edge.name);
    if (edge.usage === "call") return this.variableAssigned(edge, before);
    const isBare = source?.decorators?.includes(`@${edge.name}`) && edge.usage === "read";
    return isBare && before.endsWith("@") ? this.nodeOf(edge) : undefined;
  }

  private variableAssigned({ path, line }: Edge, before: string): Node | undefined {
    const [, name = ""] = /(?:^|[;{])\s*(\w+) = $/.exec(before) ?? [];
    const file = this.project.files.at(path);
    const site = file?.sitesNamed(name).find(([, usage, at]) => usage === "write" && at === line);
    const [variable] = file && site ? this.project.edges.resolver.resolve(file, site).targets : [];
    const unit = variable && this.project.files.unitOf(variable);
    return unit?.role === "value" && unit.parent === undefined ? variable : undefined;
  }

  /**
   * A member of an unknown value can be a file's definition only once that file is loaded. Where other code is known to
   * name a top-level definition, the value must also be its module, which some code then has to use as a whole.
   */
  private byName(edge: Edge, from: Node, isNamed: boolean): Rule[] {
    const { project } = this;
    const { resolver } = project.edges;
    const { path, receiver, target, site } = edge;
    const file = project.files.at(path);
    // In Python, a name that nothing binds is a built-in, whatever the project's modules define.
    const isUnbound = file?.link(site[0]).kind === "global" && file.wildcards.length === 0;
    if (isUnbound && project.familyOf(path) === "python" && target.path !== path) return [];
    // A Go package is no value, so only its import stands before a top-level name.
    const holder = file?.link(file.link(site[0]).base ?? -1);
    const isTopLevel = !resolver.isMethod(target) && project.files.unitOf(target)?.parent === undefined;
    const isOfValue = receiver !== undefined && !holder?.imported && holder?.kind !== "global";
    if (isTopLevel && isOfValue && project.familyOf(path) === "go") return [];
    const isInTest = project.roleOf(path) === "test";
    const hasLostImports = isInTest && project.imports.imports.get(path)?.resolved === 0;
    if (receiver === undefined || !file?.language.scopes.importsOnly || hasLostImports) return [ruleOfEdge(edge, from)];
    const isEmit = site[0] === -1;
    if (!isEmit && this.isPrivateToModule(target)) return [];
    if (
      !isNamed ||
      isInTest ||
      isEmit ||
      resolver.isMethod(target) ||
      resolver.resolve(file, site).state === "foreign"
    ) {
      return [ruleOfEdge(edge, from, topOf(target.path))];
    }
    return [ruleOfEdge(edge, from, valueOfModule(target.path))];
  }

  /** A name that an ES module neither exports nor stores in an object cannot be accessed as a member. */
  private isPrivateToModule(target: Node): boolean {
    const { project } = this;
    const [file, unit] = [project.files.at(target.path), project.files.unitOf(target)];
    if (!file || !unit || unit.exported || unit.handle !== unit.name || project.familyOf(file.path) !== "ecmascript")
      return false;
    const isHeld = file
      .placesOf(target.position)
      .some((place) => file.holdersOf(place).some((holder) => file.link(holder).kind === "field"));
    return !isHeld && /^export\b/m.test(project.textOf(file.path));
  }

  private mayMake(edge: Edge): boolean {
    const { project } = this;
    const { typeTest, typesAreMade } = project.conventionsOf(edge.path);
    const source = this.sourceOf(edge);
    // Go's `var _ Reader = (*File)(nil)` is only a check for the compiler.
    if (!(runs(edge) || edge.usage === "type") || (source?.name === "_" && source.role === "value")) return false;
    const { before, after } = project.around(edge, edge.name);
    if (typeTest?.test(before) || after.startsWith(".prototype") || isInImport(before)) return false;
    if (typesAreMade) return true;
    if (source?.kind === "type" || source?.kind === "interface") return false;
    const file = project.files.at(edge.path);
    const isBase = file?.derivations.some(({ site }) => file.sites[site] === edge.site);
    return edge.usage !== "type" || isBase || this.isMadeByFramework(edge);
  }

  /** A framework instantiates the declared types of a model's fields, and of a decorated function's parameters. */
  private isMadeByFramework(edge: Edge): boolean {
    const { project } = this;
    const { plainDecorator, modelBase } = project.conventionsOf(edge.path);
    const { hierarchy, resolver } = project.edges;
    const source = this.sourceOf(edge);
    const type = source?.isConstructor ? project.files.at(edge.path)?.units[source.parent ?? -1] : undefined;
    if ([source, type].some((unit) => unit?.decorators?.some((each) => !plainDecorator?.test(each)))) return true;
    const types = source?.role === "type" && modelBase ? resolver.asType(this.nodeOf(edge)) : [];
    const clauses = types.flatMap((each) => hierarchy.lineageOf(each)).flatMap((each) => hierarchy.clausesOf(each));
    return hierarchy.outsideBasesIn(clauses).some((base) => modelBase?.test(base));
  }

  private nodeOf({ path, site }: Edge): Node {
    return nodeAt(this.project, path, site[4]);
  }

  private sourceOf(edge: Edge): Unit | undefined {
    return this.project.files.unitOf(this.nodeOf(edge));
  }
}
