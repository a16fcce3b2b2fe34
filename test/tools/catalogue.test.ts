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
  const heading = `## ${name}\n\n${description}${alsoCalled}`;
  return [heading, "", ...list, ...(plain.length > 0 ? [`- ${plain.join(", ")}`] : [])].join("\n");
}

const INTRODUCTION = `# Tools

<!-- Generated: npm test -- catalogue -u -->

pi, MCP and \`sightline call\` serve the same tools. The first ${CORE_TOOLS.length} make up \`core\`, and the last two must be [turned on](editing.md#turning-it-on). \`?\` marks an optional parameter. Those with no type are strings.

- Paths are relative to the root, or absolute. \`paths\` lists files, folders and globs. Lines and columns count from 1.
- \`semantic\` says whether to use a language server: \`off\`, \`if-ready\` or \`wait\`.
- \`limit\` (at most 5,000) and \`offset\` page through a list.
- If a result's \`status\` is not \`complete\`, \`notes\` says why and what to do.
- Tools also accept a string for a list, JSON in a string, snake case, and synonyms such as \`file_path\`.
- \`read_symbol\` takes up to 30 \`symbols\`, and returns a result or an \`error\` for each in \`reads\`.`;

test("the tool reference is current", async () => {
  expect(TOOLS.slice(0, CORE_TOOLS.length).map(({ name }) => name)).toEqual(CORE_TOOLS);
  expect(TOOLS.filter(({ writes }) => writes)).toEqual(TOOLS.slice(-2));
  const page = `${[INTRODUCTION, ...TOOLS.map(sectionOf)].join("\n\n")}\n`;
  await expect(page).toMatchFileSnapshot("../../docs/tools.md");
});
