import { SightlineError } from "../../src/model/errors.js";
import { isCall, isView, sectionsOf } from "./fixture.js";
import { VIEWS } from "./views.js";

async function answer(workspace, title) {
  const [, tool, args] = /^\$ (\w+) (.*)$/.exec(title.replace(/«(.+?)»/g, (_, name) => workspace.markers[name].line));
  try {
    // As on the command line, no answer may depend on what happens to be warm.
    return await workspace.text(tool, JSON.parse(args), { oneShot: true });
  } catch (error) {
    if (error instanceof SightlineError) return `error: ${error.message}`;
    throw error;
  }
}

async function bodyOf(workspace, section) {
  if (isCall(section)) return `${await answer(workspace, section.title)}\n`;
  if (!isView(section)) return section.body;
  const [, view, path] = /^= (\w+) (.*)$/.exec(section.title);
  return (await VIEWS[view](workspace, path, section.body)).map((line) => `${line}\n`).join("");
}

/** A fixture's text with what its calls and views give now. */
export async function replay(workspace, text) {
  const { comment, sections } = sectionsOf(text);
  let actual = comment;
  for (const section of sections) {
    actual += `-- ${section.title} --\n${(await bodyOf(workspace, section)).replaceAll(workspace.root, "<root>")}`;
  }
  return actual;
}
