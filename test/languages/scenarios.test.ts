// Proves what each language claims. `-u` rewrites the expected text and the language's capabilities.json.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { languageTable } from "../../scripts/language-table.js";
import { CAPABILITIES } from "../../src/languages/language.js";
import { Languages } from "../../src/languages/languages.js";
import { packagePath } from "../../src/workspace/package.js";
import { filesOf, sectionsOf } from "../support/fixture.js";
import { testWithGrammar } from "../support/programs.js";
import { project } from "../support/project.js";
import { replay } from "../support/replay.js";
import { outlineAt } from "../support/views.js";
import { SCENARIOS } from "./scenarios.js";

async function proveScenarios(language) {
  const fixture = packagePath("fixtures", "languages", `${language}.txt`);
  const text = readFileSync(fixture, "utf8");
  const workspace = project(filesOf(text));
  const titles = sectionsOf(text).sections.map(({ title }) => title);
  const viewed = (view) => titles.flatMap((title) => title.split(`= ${view} `).slice(1));

  const main = await outlineAt(workspace, viewed("outline")[0]);
  expect({ language: main.language, gaps: main.gaps }).toEqual({ language, gaps: [] });
  await expect(await replay(workspace, text)).toMatchFileSnapshot(fixture);

  const proven = {};
  for (const capability of CAPABILITIES) proven[capability] = await SCENARIOS[capability](workspace, viewed, language);
  await expect(`${JSON.stringify(proven, null, 2)}\n`).toMatchFileSnapshot(
    packagePath("grammars", language, "capabilities.json"),
  );
}

const languages = new Languages();
for (const name of languages.names) {
  testWithGrammar(languages.named(name))(`scenarios of ${name}.`, () => proveScenarios(name));
}

test("the manual shows the proven capabilities; `npm run docs:languages` rewrites its table", () => {
  expect(readFileSync(packagePath("docs", "languages.md"), "utf8")).toContain(`\n\n${languageTable()}\n\n`);
});
