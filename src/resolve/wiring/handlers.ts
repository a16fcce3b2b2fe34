// From a registration to the code that it registers.
import type { Handler } from "../../syntax/indexing/wiring/facts.js";
import type { LinkedFile } from "../linked-file.js";
import type { Meaning, Resolver } from "../resolver.js";

export function handlersOf(
  resolver: Resolver,
  file: LinkedFile,
  { unit, sites = [], action }: Handler,
  near = "",
): Meaning[] {
  if (unit !== undefined) return [{ path: file.path, position: unit, basis: "scope" }];
  if (action) return actionsNamed(resolver, file, action, near);
  const resolved = sites.map((at) => {
    const site = file.sites[at];
    // As a call, so that a variable stands for the function that it holds.
    const { targets } = site ? resolver.resolve(file, [site[0], "call", site[2], site[3], site[4]]) : { targets: [] };
    return targets.flatMap((target) =>
      resolver.declarations.definitionsOf(target).map((each) => ({ ...target, ...each })),
    );
  });
  const having = (isIt: (target: Meaning) => boolean) =>
    resolved.map((targets) => targets.filter(isIt)).find((some) => some.length > 0);
  const wrapped = (target: Meaning) =>
    resolver.files.at(target.path)?.units.some(({ parent, fn }) => parent === target.position && fn !== undefined) ??
    false;
  return (
    having((target) => resolver.files.unitOf(target)?.fn !== undefined) ??
    having(wrapped) ??
    having((target) => resolver.files.unitOf(target)?.role === "type") ??
    []
  );
}

/** Of several controllers of one name, the one whose folders the route's path names. */
function actionsNamed(
  resolver: Resolver,
  file: LinkedFile,
  { controller, name }: NonNullable<Handler["action"]>,
  near: string,
): Meaning[] {
  const key = (text: string) => text.replace(/_|Controller$/g, "").toLowerCase();
  const steps = controller.split(/[/\\]/);
  const wanted = key(steps.at(-1) ?? "");
  const found = resolver.files.symbolsNamed(name, file).filter(({ handle }) => {
    const owner = handle.split(".").at(-2) ?? "";
    return /Controller$/.test(owner) && [wanted, `${wanted}s`].includes(key(owner));
  });
  const words = new Set([...steps, ...near.split("/")].map(key));
  const fit = ({ path }: { path: string }) =>
    path
      .split("/")
      .slice(0, -1)
      .reduce((sum, folder) => sum + (words.has(key(folder)) ? 1 : -0.1), 0);
  return found
    .sort((a, b) => fit(b) - fit(a))
    .slice(0, 1)
    .map(({ path, position }) => ({ path, position, basis: "nearest name" }));
}
