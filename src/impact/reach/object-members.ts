// Functions that are stored in a plain object. Making the object does not run them; taking them from it may.
import { remember } from "../../model/collections.js";
import { type Edge, edgeAt } from "../../resolve/edge.js";
import type { Unit } from "../../syntax/facts.js";
import { splitHandle } from "../../syntax/handles.js";
import type { Project } from "../project.js";
import type { Mention, Mentions } from "./mentions.js";
import { type Node, type Rule, ruleOfEdge } from "./rules.js";
import { distinct, runnerOf } from "./sites.js";

const STORED_KINDS = ["object_property_callback", "assigned_closure"];
const DECLARED_MEMBER = /[\w$]+(?=\??[(<:])/g;
/** The share of an object's functions that the project's types must declare. */
const LEAST_DECLARED = 2 / 3;

export class ObjectMembers {
  private readonly declared = new Map<string, Set<string>>();
  private readonly takings = new Map<string, Rule[]>();
  private readonly objects = new Map<string, boolean>();

  constructor(
    private readonly project: Project,
    private readonly mentions: Mentions,
  ) {}

  /**
   * A test runs a method of an object if it reaches the code that makes the object, and code that names the method.
   * Undefined where a library or a computed key may call it instead.
   */
  rulesFor(node: Node, unit: Unit, maker: Node): Rule[] | undefined {
    const { project } = this;
    if (project.familyOf(node.path) !== "ecmascript" || !STORED_KINDS.includes(unit.kind)) return undefined;
    const { object, name } = partsOf(unit);
    const isArgument = unit.site !== undefined && !/\bObject\.(assign|freeze)$/.test(object);
    const isGetter = /^get\s/.test(project.textOf(node.path).slice(unit.start, unit.start + 4));
    const isImplicit = project.conventionsOf(node.path).implicitMethod?.test(name) || /^on/.test(name);
    if (isArgument || isGetter || isImplicit) return undefined;
    const key = `${node.path}\0${unit.parent}\0${object}`;
    if (!remember(this.objects, key, () => this.isForProject(node, unit, maker))) return undefined;
    return this.takingsOf(name, node).map((rule) => ({ ...rule, needs: maker }));
  }

  /** For a function that a top-level object lists, as in `const api = { load, save }`: the uses that may take it. */
  takingListed({ path, site }: Edge, object: Node, uses: readonly Rule[]): Rule[] | undefined {
    const { project } = this;
    const [file, unit] = [project.files.at(path), project.files.unitOf(object)];
    if (!file || !unit || /\bthis\b/.test(project.textOf(path).slice(unit.start, unit.end))) return undefined;
    const literals = file.placesOf(object.position).flatMap((place) => file.link(place).from ?? []);
    const keys = file
      .holdersOf(site[0])
      .map((holder) => file.link(holder))
      .filter(({ base = -1 }) => literals.includes(base));
    const takesOther = (edge: Edge) => {
      const [, member] = /^\??\.(\w+)/.exec(project.around(edge, edge.name).after) ?? [];
      if (member === undefined || keys.some(({ name }) => name === member)) return false;
      return literals.some((literal) => file.membersOf(literal, member).length > 0);
    };
    // A function that is also nested deeper in the object may be taken with any member.
    const isOnlyListed = keys.length === file.sites.filter((each) => each[0] === site[0] && each[4] === site[4]).length;
    return isOnlyListed ? uses.filter(({ edge }) => !edge || !takesOther(edge)) : undefined;
  }

  /** Whether the project's own types describe the object, and its own code calls into it by name. */
  private isForProject(node: Node, unit: Unit, maker: Node): boolean {
    const { project } = this;
    const { path } = node;
    const file = project.files.at(path);
    if (!file) return false;
    const { object } = partsOf(unit);
    const names = file.units
      .filter(
        (each) => each.parent === unit.parent && STORED_KINDS.includes(each.kind) && partsOf(each).object === object,
      )
      .map((each) => partsOf(each).name);
    const inSight = [path, ...(project.imports.imports.get(path)?.files ?? [])];
    const declared = names.filter((name) => inSight.some((each) => this.membersDeclaredIn(each).has(name)));
    const hasLibraryType = file.sites.some(
      (site) =>
        site[4] === maker.position &&
        site[1] === "type" &&
        project.edges.resolver.resolve(file, site).state === "foreign",
    );
    const isCalled = (name: string) => this.takingsOf(name, node).some(({ edge }) => edge?.usage === "call");
    return declared.length >= LEAST_DECLARED * names.length && !hasLibraryType && declared.some(isCalled);
  }

  private membersDeclaredIn(path: string): Set<string> {
    return remember(this.declared, path, () => {
      const types =
        this.project.files.at(path)?.units.filter(({ kind }) => kind === "interface" || kind === "type") ?? [];
      return new Set(
        types.flatMap(({ start, end }) => this.project.textOf(path).slice(start, end).match(DECLARED_MEMBER) ?? []),
      );
    });
  }

  /** From the code that may take a member of a name from any object. */
  private takingsOf(name: string, member: Node): Rule[] {
    const { project } = this;
    return remember(this.takings, name, () => {
      const edges = this.mentions
        .inCode(name)
        .filter((mention) => this.mayTakeMember(mention))
        .map(({ file, site }) => edgeAt(file, site, member, "name"));
      const callsFirst = edges.sort((a, b) => Number(b.usage === "call") - Number(a.usage === "call"));
      return distinct(
        project,
        callsFirst.map((edge) => ruleOfEdge(edge, runnerOf(project, edge))),
      );
    });
  }

  private mayTakeMember({ file, site }: Mention): boolean {
    const { files, edges } = this.project;
    const [place, usage] = site;
    if (usage === "string" || usage === "unexplained") return true;
    if (file.link(place).kind !== "field" || (usage !== "call" && usage !== "read")) return false;
    const { state, targets } = edges.resolver.resolve(file, site);
    const isOfModule = targets.length > 0 && targets.every((each) => files.unitOf(each)?.kind === "function");
    return state !== "resolved" || !isOfModule;
  }
}

/** `makeCart/return.total` is the member `total` of the object `makeCart/return`. */
function partsOf({ handle }: Unit): { object: string; name: string } {
  const { path } = splitHandle(handle);
  const dot = path.lastIndexOf(".");
  return { object: path.slice(0, Math.max(0, dot)), name: path.slice(dot + 1) };
}
