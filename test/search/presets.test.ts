// Runs every preset of every language over its own examples.
import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { Languages } from "../../src/languages/languages.js";
import { Presets } from "../../src/search/presets.js";
import { packageJson } from "../../src/workspace/package.js";
import { project } from "../support/project.js";

const languages = new Languages();
const presets = await Presets.load(languages);
const presetsOf = (language) => presets.all.filter((info) => presets.in(language, info));

test.each(languages.names.filter((language) => presetsOf(language).length > 0))("presets of %s.", async (language) => {
  const [ending] = packageJson("grammars", language, "language.json").extensions;
  const workspace = project({});
  const wrong = [];
  for (const info of presetsOf(language)) {
    const preset = presets.in(language, info);
    const examples = ["matches", "misses"].flatMap((side) => {
      expect(preset[side].length, `${info.name} has no ${side}`).toBeGreaterThan(0);
      return preset[side].map((code, index) => ({ side, code, path: `${info.name}/${side}-${index}${ending}` }));
    });
    workspace.write(Object.fromEntries(examples.map(({ path, code }) => [path, `${code}\n`])));
    const { hits, notes } = await workspace.json("ast_grep_search", { preset: info.name, paths: [info.name] });
    wrong.push(...notes.map((note) => `${info.name}: ${note}`));
    for (const { side, code, path } of examples) {
      const found = hits.filter((hit) => hit.path === path).length;
      if (found !== (side === "matches" ? 1 : 0)) wrong.push(`${info.name} finds ${found} in: ${code}`);
    }
  }
  expect(wrong).toEqual([]);
});

test("every preset has a language, and no language misspells one", () => {
  expect(presets.all.filter((info) => presets.languagesWith(info).length === 0)).toEqual([]);
  const folders = new Set(languages.names.flatMap((language) => languages.lineage(language)));
  const files = [...folders].map((folder) => `${folder.path}/presets.yml`).filter(existsSync);
  const used = files.flatMap((file) => Object.keys(parse(readFileSync(file, "utf8"))));
  expect(presets.all.map(({ name }) => name)).toEqual(expect.arrayContaining(used));
});
