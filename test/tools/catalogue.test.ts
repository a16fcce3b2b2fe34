import { expect, test } from "vitest";
import { CORE_TOOLS, readCatalogue } from "../../src/tools/catalogue.js";
import { chooseTools } from "../../src/tools/choice.js";
import { TOOLS } from "../../src/tools/registry.js";

const PORTABLE_KEYWORDS = ["type", "description", "enum", "default", "items", "properties", "required"].concat([
  "additionalProperties",
  "minimum",
  "maximum",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
]);

function* schemasIn(schema) {
  yield schema;
  for (const inner of [...Object.values(schema.properties ?? {}), schema.items]) if (inner) yield* schemasIn(inner);
}

test.each(TOOLS)("$name has a schema that every provider takes", ({ name, description, parameters }) => {
  expect(name).toMatch(/^[a-z_]{1,24}$/);
  // Claude Code cuts a longer one.
  expect(Buffer.byteLength(description)).toBeLessThan(2048);
  expect(Object.keys(parameters.properties)).toEqual(expect.arrayContaining([...(parameters.required ?? [])]));
  for (const schema of schemasIn(parameters)) {
    expect(PORTABLE_KEYWORDS).toEqual(expect.arrayContaining(Object.keys(schema)));
    expect(schema.type).toBeTypeOf("string");
    expect("items" in schema).toBe(schema.type === "array");
  }
});

test("the build's catalogue is the registry", () => {
  expect(TOOLS).toMatchObject(readCatalogue());
});

test("tools are chosen by name, by alias and as the core", () => {
  const tools = [{ name: "trace" }, { name: "dump", aliases: ["old_dump"] }, { name: "other" }];
  const chosen = (choice) => chooseTools(tools, choice).map(({ name }) => name);
  expect(chosen(undefined)).toEqual(["trace", "dump", "other"]);
  expect(chosen("core")).toEqual(["trace"]);
  expect(chosen(["old_dump, core"])).toEqual(["trace", "dump"]);
  expect(() => chosen(["trase"])).toThrow("Did you mean trace?");
});

/** These mean the same in every tool, so the introduction explains them. */
const SHARED = ["paths", "limit", "offset", "semantic"];

function typeOf(schema) {
  const values = schema.enum ?? schema.items?.enum;
  if (values) return `${schema.items ? "Some of " : ""}${values.map((value) => `\`${value}\``).join(", ")}`;
  if (schema.items) return `List of ${schema.items.type}s`;
  if (schema.maximum !== undefined) return `${schema.minimum ?? 0} to ${schema.maximum}`;
  return schema.type === "string" ? "" : schema.type.replace(/^./, (first) => first.toUpperCase());
}

function sectionOf({ name, aliases = [], description, parameters: { properties, required = [] } }) {
  const rows = Object.entries(properties).map(([key, schema]) => {
    const name = `\`${key}${required.includes(key) ? "" : "?"}\``;
    const meaning = SHARED.includes(key) ? "" : [typeOf(schema), schema.description].filter(Boolean).join(". ");
    return { name, meaning };
  });
  const plain = rows.filter(({ meaning }) => !meaning).map(({ name }) => name);
  const list = rows.filter(({ meaning }) => meaning).map(({ name, meaning }) => `- ${name}: ${meaning}`);
  const alsoCalled = aliases.map((alias) => ` Also answers to \`${alias}\`.`).join("");
  const heading = `## ${name}\n\n${description}${alsoCalled}${CORE_TOOLS.includes(name) ? " In `core`." : ""}`;
  return [heading, "", ...list, ...(plain.length > 0 ? [`- ${plain.join(", ")}`] : [])].join("\n");
}

const INTRODUCTION = `# Tools

<!-- Generated from the tools' schemas: npm test -- catalogue -u -->

pi, MCP and \`sightline call\` serve the same tools, and those that write only [once turned on](editing.md#turning-it-on). \`?\` marks an optional parameter, and one with no type is a string.

- Paths start from the workspace root; absolute ones inside it work too. Lines and columns count from 1.
- \`paths\` is a list of files, folders and globs.
- \`semantic\` is \`off\`, \`if-ready\` or \`wait\`: whether a language server confirms the answer, or checks the types of a change.
- A list shows \`limit\` items (at most 5,000) from \`offset\` on, and ends with the offset of the rest.
- Every result has a \`status\`. Unless it is \`complete\`, \`notes\` gives the reason and the next step.
- Arguments with one plain meaning are accepted: a string for a list, JSON in a string, snake case, and common synonyms such as \`file_path\` for \`path\` or \`name\` for \`symbol\`. A bad call is one error that names every mistake.
- \`read_symbol\` reads any printed range; with one line, as in \`a.ts:15\`, the unit around it. Up to 30 \`symbols\` give \`reads\`: a result or an \`error\` for each.`;

test("the tool reference is current", async () => {
  const page = `${[INTRODUCTION, ...TOOLS.map(sectionOf)].join("\n\n")}\n`;
  await expect(page).toMatchFileSnapshot("../../docs/tools.md");
});
