// Runs the calls of every fixture and compares their text. `npm test -- -u` rewrites the expected text.
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { SightlineError } from "../src/model/errors.js";
import { packagePath } from "../src/workspace/package.js";
import { filesOf, isCall, sectionsOf } from "./support/fixture.js";
import { project } from "./support/project.js";

const fixtures = readdirSync(packagePath("fixtures"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".txt"))
  .map((name) => ({ name, text: readFileSync(packagePath("fixtures", name), "utf8") }))
  .filter(({ text }) => sectionsOf(text).sections.some(isCall));

async function answer(workspace, title) {
  const [, tool, args] = /^\$ (\w+) (.*)$/.exec(title.replace(/«(.+?)»/g, (_, name) => workspace.markers[name].line));
  try {
    return await workspace.text(tool, JSON.parse(args));
  } catch (error) {
    if (error instanceof SightlineError) return `error: ${error.message}`;
    throw error;
  }
}

test.each(fixtures)("$name", async ({ name, text }) => {
  const workspace = project(filesOf(text));
  const { comment, sections } = sectionsOf(text);
  let actual = comment;
  for (const section of sections) {
    const body = isCall(section) ? `${await answer(workspace, section.title)}\n` : section.body;
    actual += `-- ${section.title} --\n${body.replaceAll(workspace.root, "<root>")}`;
  }
  await expect(actual).toMatchFileSnapshot(packagePath("fixtures", name));
});
