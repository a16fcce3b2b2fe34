// Loading does not check the bundled `language.json` and route files, so this does.
import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { schemaProblem } from "../../src/model/schema.js";
import { packageJson, packagePath } from "../../src/workspace/package.js";

const FOLDERS = readdirSync(packagePath("grammars")).filter((name) =>
  existsSync(packagePath("grammars", name, "language.json")),
);

const text = { type: "string", minLength: 1 };
const flag = { type: "boolean" };
const regex = { ...text, format: "regex" };
const listOf = (items) => ({ type: "array", items });
const mapOf = (additionalProperties, more = {}) => ({ type: "object", additionalProperties, ...more });
const record = (properties, ...required) => ({ type: "object", properties, required, additionalProperties: false });
const each = (names, schema) => Object.fromEntries(names.split(" ").map((name) => [name, schema]));

const SCHEMA = record({
  ...each("inherits embeds", listOf({ enum: FOLDERS })),
  extensions: listOf({ ...text, pattern: "^\\." }),
  ...each("fileNames interpreters", listOf(text)),
  sharedExtensions: mapOf(regex),
  ...each("foreignStart sensitiveKeys", regex),
  wasm: record({ package: text, path: text, sha256: { ...text, pattern: "^[0-9a-f]{64}$" } }, "path", "sha256"),
  masks: listOf(record({ pattern: regex, with: { type: "string" }, fill: text, misread: flag }, "pattern")),
  scopes: record({
    locals: { enum: ["hoisted", "sequential"] },
    exports: { enum: ["all", "declared"] },
    ...each("memberNames callMethods publicNames", regex),
    ...each("implicitSelf importsOnly classBodyScope packages prototypes overloads nominalTypes separateMethods", flag),
    ...each("builtinObjects globalObjects", listOf(text)),
  }),
  modules: record(
    {
      ...each("strategy manifest", text),
      ...each("extensions folderFiles rootFiles rootFolders sourceFolders privateEndings", listOf({ type: "string" })),
      compiledExtensions: mapOf(listOf(text)),
      rewrites: mapOf({ type: "string" }, { propertyNames: regex }),
      lowerCase: flag,
    },
    "strategy",
  ),
  lifecycle: record({
    ...each("dialect freshLoopVariablesFrom entryFunction", text),
    ...each("sharedLoopVariables assignmentDeclares topLevelMounts", flag),
    version: record(each("inFile inManifest", regex), "inFile", "inManifest"),
    waivers: mapOf(regex),
  }),
});

test.each(FOLDERS)("the language.json of %s fits the schema", (name) => {
  expect(schemaProblem(SCHEMA, packageJson("grammars", name, "language.json"))).toBeUndefined();
});

test.each([{ scope: {} }, { scopes: { publicNames: "(" } }, { inherits: ["cobol"] }])("%j does not", (wrong) => {
  expect(schemaProblem(SCHEMA, wrong)).toBeDefined();
});

const selectors = listOf({ type: ["string", "integer"] });
const calls = (properties, ...required) =>
  listOf(record({ call: regex, arguments: { type: "integer" }, ...properties }, "call", ...required));

const ROUTES_SCHEMA = record(
  {
    evidence: regex,
    nested: flag,
    routes: calls({ method: text, ...each("methods path handler", selectors), methodCalls: flag }),
    groups: calls({ prefix: selectors }),
    mounts: calls({ ...each("prefix router", selectors), replaces: flag }, "router"),
    resources: calls({ ...each("actions nested", mapOf({ type: "string" })), controller: selectors }, "actions"),
    decorators: record({ ...each("route prefix", regex), absolutePaths: flag }, "route"),
    globalPrefix: text,
    pages: listOf(record({ ...each("file exports needs", regex), method: text }, "file", "exports")),
    filePrefixes: mapOf(text, { propertyNames: regex }),
  },
  "evidence",
);
const ROUTE_FILES = readdirSync(packagePath("grammars"), { recursive: true }).filter((name) =>
  /routes.+\.json$/.test(name),
);

test.each(ROUTE_FILES)("%s fits the schema of routes", (name) => {
  expect(schemaProblem(ROUTES_SCHEMA, packageJson("grammars", name))).toBeUndefined();
});

test("a misspelt key of a route file is named", () => {
  expect(schemaProblem(ROUTES_SCHEMA, { evidence: "chi", mount: [] })).toContain('did you mean "mounts"');
});
