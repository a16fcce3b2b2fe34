// Runs the calls of every fixture and compares their text. `npm test -- -u` rewrites the expected text.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { packagePath } from "../src/workspace/package.js";
import { filesOf, isCall, isView, sectionsOf } from "./support/fixture.js";
import { project } from "./support/project.js";
import { replay } from "./support/replay.js";
import { useBundledServersOnly } from "./support/servers.js";

// The fixtures of the languages have a test of their own.
const fixtures = readdirSync(packagePath("fixtures"), { recursive: true, encoding: "utf8" })
  .filter((name) => name.endsWith(".txt") && path.dirname(name) !== "languages")
  .map((name) => ({ name, text: readFileSync(packagePath("fixtures", name), "utf8") }))
  .filter(({ text }) => sectionsOf(text).sections.some((section) => isCall(section) || isView(section)));

test.each(fixtures)("$name", async ({ name, text }) => {
  useBundledServersOnly();
  await expect(await replay(project(filesOf(text)), text)).toMatchFileSnapshot(packagePath("fixtures", name));
});
