import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { fixture } from "../support/fixture.js";
import { project } from "../support/project.js";

/** By a recipe's title: the markers of its hits, or a part of its text. */
const EXPECTED = {
  "Code that runs later": ["timeout", "interval"],
  "The handlers of one emitter": ["turn_end"],
  "The handlers of one event": ["turn_end"],
  "Closures that hold a short-lived value": ["wrapper"],
  "A callback in a dependency object": ["wrapper"],
  "Wrappers with that name, or around that callee": ["wrapper"],
  "Threads and goroutines": ["goroutine"],
  "Work whose failure nobody sees": ["dropped"],
  "Swallowed errors, outside the tests": ["swallowed"],
  "Intervals whose handle is dropped": ["interval"],
  "What CI runs": ["step"],
  "Text that is run as code": ["eval"],
  "Shell commands and child processes": ["shell"],
  "Unescaped HTML": ["html"],
  "SQL built from strings": ["sql"],
  "Unsafe deserializers": ["pickle"],
  "Calls that end the process": ["exit"],
  "Requests with TLS checks off": ["tls"],
  "A call, with its arguments": ["timeout"],
  "A property": ["wrapper"],
  "The node kinds for a rule": "expression_statement",
  "The rule behind a preset": "kind: except_clause",
  "What a folder exports": "function: activate, scheduleReset, watch",
  "The matches of a tree-sitter query": ["goroutine"],
  "The node types for such a query": "go_statement",
};

test("every recipe of the manual finds what it says, under handles that read those lines", async () => {
  const manual = readFileSync(packagePath("docs", "recipes.md"), "utf8");
  const recipes = [...manual.matchAll(/^- (.+?): `(\w+) (\{.*\})`$/gm)];
  expect(recipes.map(([, title]) => title)).toEqual(Object.keys(EXPECTED));

  const workspace = project(fixture("recipes"));
  const placeOf = ({ path, line }) => `${path}:${line}`;
  for (const [, title, tool, args] of recipes) {
    const expected = EXPECTED[title];
    if (typeof expected === "string") {
      expect(await workspace.text(tool, JSON.parse(args)), title).toContain(expected);
      continue;
    }
    const { hits, status } = await workspace.json(tool, JSON.parse(args));
    expect([status, ...hits.map(placeOf)], title).toEqual([
      "complete",
      ...expected.map((marker) => placeOf(workspace.markers[marker])),
    ]);
    for (const { path, enclosing, context } of hits) {
      expect((await workspace.json("read_symbol", { path, symbol: enclosing })).body, title).toContain(context);
    }
  }
});
