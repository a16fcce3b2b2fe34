// Which instances run a method of a base class: its own, and those of the subclasses that do not replace it.
import { escapedForRegex } from "../../model/text.js";
import type { Project } from "../project.js";
import type { Node, Rule } from "./rules.js";

/** Of the ways to make a type, those whose instances have the type's own method of a name. */
export function makersInheriting(project: Project, makers: readonly Rule[], method: string): Rule[] {
  return makers.flatMap((rule) => {
    if (!isDerivation(project, rule)) return [rule];
    return replaces(project, rule.from, method) ? [] : [{ ...rule, from: { ...rule.from, inheriting: method } }];
  });
}

function isDerivation({ files }: Project, { from, edge }: Rule): boolean {
  const file = files.at(from.path);
  return (
    files.unitOf(from)?.kind === "class" &&
    (file?.derivations.some(({ site }) => file.sites[site] === edge?.site) ?? false)
  );
}

/** The class has a method of that name, and never calls the one that it hides. */
function replaces(project: Project, { path, position }: Node, method: string): boolean {
  const units = project.files.at(path)?.units ?? [];
  const { start, end } = units[position] ?? {};
  const hidden = new RegExp(`(\\bsuper\\b.*|\\b[A-Z]\\w*(\\.prototype)?)\\.${escapedForRegex(method)}\\b`);
  const hasOwn = units.some(({ parent, name, fn }) => parent === position && name === method && fn !== undefined);
  return hasOwn && !hidden.test(project.textOf(path).slice(start, end));
}
