import { SightlineError } from "../model/errors.js";
import { likelyMeant } from "../model/schema.js";
import { CORE_TOOLS, type ToolListing } from "./catalogue.js";

export function findTool<T extends ToolListing>(tools: readonly T[], name: string): T {
  const tool = tools.find((each) => each.name === name || each.aliases?.includes(name));
  if (tool) return tool;
  const names = tools.map((each) => each.name);
  const meant = likelyMeant(name, names);
  const fix = meant ? `Did you mean ${meant}?` : `The tools are ${names.join(", ")}.`;
  throw new SightlineError("bad-argument", `There is no tool named ${name}`, fix);
}

/**
 * The tools named by the `tools` setting or `--tools`, or all of them. The writing tools need `edit`, which enables
 * both unless the choice names one.
 */
export function chooseTools<T extends ToolListing>(
  tools: readonly T[],
  choice?: string | readonly string[],
  edit = false,
): T[] {
  const words = [choice ?? []].flat().flatMap((each) => each.match(/[^\s,]+/g) ?? []);
  const names = words.flatMap((word) => (word === "core" ? CORE_TOOLS : findTool(tools, word).name));
  const isChosen = ({ name }: T) => choice === undefined || names.includes(name);
  const namesWriter = tools.some((tool) => tool.writes && isChosen(tool));
  return tools.filter((tool) => (tool.writes ? edit && (isChosen(tool) || !namesWriter) : isChosen(tool)));
}

export const HOW_TO_EDIT = 'start Sightline with --edit, or set "edit": true in the user\'s settings';
