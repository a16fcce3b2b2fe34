// A pytest fixture is never called. It runs for the tests and fixtures that ask for it by name.
import type { Unit } from "../../syntax/facts.js";
import { folderOf, isBelow, type Project } from "../project.js";
import { COST, type Node, type Rule, topOf } from "./rules.js";
import { nodeAt } from "./sites.js";

const END_OF_HEADER = /\)\s*(?:->.*)?:/;

/** Undefined for a unit that is no fixture. */
export function requestsOfFixture(project: Project, node: Node, unit: Unit): Rule[] | undefined {
  const { fixture, folderSetup } = project.conventionsOf(node.path);
  const decorator = unit.decorators?.find((each) => fixture?.test(each));
  if (!decorator) return undefined;
  if (/\bautouse\s*=\s*True/.test(decorator)) return [{ from: topOf(node.path), cost: COST.exact }];
  if (project.tests.has(node.path) && project.imports.importersOf(node.path).length === 0) return [];
  const [, name = unit.name] = /\bname\s*=\s*["'](\w+)/.exec(decorator) ?? [];
  const folder = folderSetup?.test(node.path) ? folderOf(node.path) : ".";
  const parameter = new RegExp(`([(,]|^)\\s*${name}\\b`, "m");
  const mayAsk = (file: string) => project.roleOf(file) === "test" || file === node.path;
  const users = [...project.languages.keys()].filter(
    (file) => isBelow(folder, file) && mayAsk(file) && project.textOf(file).includes(name),
  );
  return users.flatMap((path) => {
    const units = project.files.at(path)?.units ?? [];
    // A stored signature is cut short, so this reads the source.
    const headerOf = ({ nameAt, end }: Unit) =>
      project.textOf(path).slice(nameAt, end).split(END_OF_HEADER, 1).join("");
    const asks = (each: Unit) => each.fn !== undefined && parameter.test(headerOf(each));
    const asking = units.flatMap((each, position) => (asks(each) ? [position] : []));
    const isQuoted = new RegExp(`["']${name}["']`).test(project.textOf(path));
    const nodes = asking.map((position) => nodeAt(project, path, position));
    return (isQuoted ? [...nodes, topOf(path)] : nodes).map((from) => ({ from, cost: COST.exact }));
  });
}
