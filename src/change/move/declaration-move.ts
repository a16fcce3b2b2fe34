// The state that the steps of a declaration's move share.
import type { Unit } from "../../syntax/facts.js";
import { EditSite } from "../edit/site.js";
import { refusal } from "../plan.js";
import { type Context, type ModuleFile, plainSpecifier } from "./module-file.js";
import type { ImportStatement } from "./statements.js";

export const isTypeOnly = (units: readonly Unit[]): boolean =>
  units.length > 0 && units.every(({ nodeKind }) => /^(interface|type_alias)_declaration$/.test(nodeKind));

export class DeclarationMove {
  /** Overloads, and a type and a value of one name, move together. */
  readonly units: Unit[];
  readonly sites: EditSite[];
  readonly notes: string[] = [];
  readonly isCommonJs: boolean;

  constructor(
    readonly context: Context,
    readonly source: ModuleFile,
    readonly destination: ModuleFile,
    readonly name: string,
  ) {
    this.units = source.declarationsOf(name);
    this.sites = this.units.map((unit) => new EditSite(context.call, { outline: source.outline, unit }));
    this.isCommonJs = source.isCommonJs;
  }

  refusal(problem: string, remedy = "Make this move by hand.") {
    return refusal(`${this.name} cannot move to ${this.destination.file.path}: ${problem}`, remedy);
  }

  /** An import of one of the source's declarations, for whichever of the two files will not have it. */
  importOf(name: string, importer: ModuleFile): ImportStatement {
    const { source, destination } = this;
    const [from, to] = [importer.file.absolute, (importer === source ? destination : source).file.absolute];
    const module =
      importer.statements.find((each) => importer.targetOf(each) === to)?.module ??
      source.specifierBetween(from, to) ??
      destination.specifierBetween(from, to) ??
      plainSpecifier(source.family, from, to);
    const isPlain = ({ text, isRequire = false }: ImportStatement) =>
      isRequire === this.isCommonJs && !/\b(with|assert)\s*\{/.test(text);
    const text = [...importer.statements, ...source.statements].find(isPlain)?.text ?? "";
    const bindings = [{ name, local: name, isType: isTypeOnly(source.declarationsOf(name)) }];
    return { start: 0, end: 0, indent: "", text, module, bindings, isRequire: this.isCommonJs };
  }
}
