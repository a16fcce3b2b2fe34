// Holds the manual's pages to the product. `npm test -- docs/pages -u` rewrites their generated parts.
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { schemaProblem } from "../../src/model/schema.js";
import { packageJson, packagePath } from "../../src/workspace/package.js";
import { PROJECT_SETTINGS_SCHEMA, USER_SETTINGS_SCHEMA } from "../../src/workspace/settings-schema.js";
import { sightline } from "../support/cli.js";
import { filesOf } from "../support/fixture.js";
import { codeBlocks, exampleProject, page } from "../support/manual.js";
import { project } from "../support/project.js";
import { replay } from "../support/replay.js";
import { useQuickServer } from "../support/servers.js";

const DOCS = readdirSync(packagePath("docs"), { recursive: true })
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`)
  .sort();
const PAGES = ["README.md", "CONTRIBUTING.md", ...DOCS];

const prose = (name) => page(name).replace(/^```.*?^```/gms, "");
const found = (name, pattern) => prose(name).match(pattern) ?? [];

const anchorsOf = (name) =>
  found(name, /(?<=^#+ ).*/gm).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links and scripts that %s names exist", (name) => {
  const isBroken = (link) => {
    const [file, anchor] = link.split("#");
    const target = file ? path.join(path.dirname(name), file) : name;
    return !existsSync(packagePath(target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  expect(found(name, /(?<=\]\()(?!https:)[^)]+/g).filter(isBroken)).toEqual([]);
  const { scripts } = packageJson("package.json");
  expect(found(name, /(?<=`npm run )[\w:]+/g).filter((script) => !(script in scripts))).toEqual([]);
});

test("the README lists every page for users, and the contributor page the others", () => {
  const listedIn = (name) => found(name, /(?<=^\| .*\]\()docs\/[^)#]+(?=\) \|$)/gm).sort();
  expect(listedIn("README.md")).toEqual(DOCS.filter((name) => !name.includes("internals")));
  expect(listedIn("CONTRIBUTING.md")).toEqual(DOCS.filter((name) => name.includes("internals")));
});

test.each(["CONTRIBUTING.md", "docs/internals/architecture.md", "docs/internals/testing.md"])(
  "the paths in %s exist",
  (name) => {
    // Capitals stand for a name of the reader's choice.
    const paths = found(name, /(?<=`)(src|test|docs|fixtures|\.ci)\/[a-z./-]*(?=`)/g);
    expect(paths).not.toEqual([]);
    expect(paths.filter((each) => !existsSync(packagePath(each)))).toEqual([]);
  },
);

test("the layers are those that the check enforces, in its order", () => {
  const [, enforced] = /LAYERS = \[(.*?)\]/s.exec(page("scripts/check-layers.js"));
  expect(found("docs/internals/architecture.md", /(?<=^- `)\w+/gm)).toEqual(enforced.match(/\w+/g));
});

function settingRows(properties, prefix = "") {
  return Object.entries(properties).flatMap(([key, schema]) => {
    if (schema.properties) return settingRows(schema.properties, `${key}.`);
    if (key === "$schema") return [];
    const initial = schema.default === undefined ? "" : ` (\`${schema.default}\`)`;
    const others = schema.enum?.filter((value) => value !== schema.default).map((value) => `\`${value}\``);
    return `- \`${prefix}${key}\`${initial}: ${schema.description}${others ? ` Also ${others.join(" or ")}.` : ""}\n`;
  });
}

test("the list of settings is current", async () => {
  const [written] = /^.*-->\n/s.exec(page("docs/settings.md"));
  const inProject = settingRows(PROJECT_SETTINGS_SCHEMA.properties);
  const ofUser = settingRows(USER_SETTINGS_SCHEMA.properties).filter((row) => !inProject.includes(row));
  const current = `${written}\n${inProject.join("")}\nOnly in the user settings:\n\n${ofUser.join("")}`;
  await expect(current).toMatchFileSnapshot(packagePath("docs/settings.md"));
});

test("the examples of settings fit their schemas", () => {
  const [inProject, ofUser] = codeBlocks(page("docs/settings.md"), "json").map((text) => JSON.parse(text));
  expect(schemaProblem(PROJECT_SETTINGS_SCHEMA, inProject)).toBeUndefined();
  expect(schemaProblem(USER_SETTINGS_SCHEMA, ofUser)).toBeUndefined();
});

test("each call for users of other tools answers in full", async () => {
  useQuickServer();
  const workspace = exampleProject();
  const calls = new Set(found("docs/migrating.md", /(?<=`)\w+ \{.*\}(?=`)/g));
  expect(calls.size).toBeGreaterThan(20);
  for (const call of calls) {
    const [, tool, args] = /(\w+) (.*)/.exec(call);
    const { status, notes } = await workspace.json(tool, JSON.parse(args));
    expect.soft(status, `${call}: ${notes}`).toBe("complete");
  }
});

test("the product has each message that troubleshooting explains", () => {
  const sources = readdirSync(packagePath("src"), { recursive: true }).filter((name) => name.endsWith(".ts"));
  const source = [...sources.map((name) => `src/${name}`), "plugins/run.cjs"].map(page).join("\n");
  const messages = found("docs/troubleshooting.md", /(?<=^- `)[^`]+(?=`:)/gm);
  expect(messages.length).toBeGreaterThan(10);
  expect(messages.filter((message) => !source.includes(message))).toEqual([]);
});

test("the commands for troubleshooting run", async () => {
  useQuickServer();
  const { root } = exampleProject();
  const commands = found("docs/troubleshooting.md", /(?<=`sightline )(doctor|index \w+)/g);
  expect(commands).toHaveLength(4);
  for (const command of commands) {
    expect(await sightline(command.split(" "), { cwd: root }), command).toMatchObject({ code: 0, stderr: "" });
  }
});

test("the example of a fixture is one that passes", async () => {
  const text = page("docs/internals/testing.md");
  const [example] = codeBlocks(text, "text");
  const replayed = await replay(project(filesOf(example)), example);
  await expect(text.replace(example, () => replayed)).toMatchFileSnapshot(packagePath("docs/internals/testing.md"));
});
