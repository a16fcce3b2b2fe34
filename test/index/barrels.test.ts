import { expect, test } from "vitest";
import { findingsIn } from "../support/findings.js";
import { project } from "../support/project.js";

/** More files than the flow analysis keeps in one cell, with what matters in the last. */
function behindBarrel(last) {
  const numbers = Array.from({ length: 60 }, (_, at) => at);
  return {
    ...Object.fromEntries(numbers.map((at) => [`m${at}.ts`, `export function f${at}() {}\n`])),
    "last.ts": last,
    "inner.ts": 'export * from "./last";\n',
    "index.ts": `${numbers.map((at) => `export * from "./m${at}";\n`).join("")}export * from "./inner";\n`,
  };
}

const extension = (imported, callee) => `import ${imported} from "./index";
export default function (pi) {
  pi.on("turn_end", (event, ctx) => ${callee}(() => ctx.ui.notify("idle")));
}`;

test.each([
  ["export function later(run) { setTimeout(run, 1000); }", "{ later }", "later"],
  ["const wait = (run) => { setTimeout(run, 1000); };\nexport { wait as later };", "* as all", "all.later"],
])("a callback is followed through a wide barrel to %s", async (last, imported, callee) => {
  const findings = await findingsIn({ ...behindBarrel(last), "main.ts": extension(imported, callee) }, "main.ts");
  expect(findings).toMatchObject([{ rule: "stale-value", path: "main.ts", line: 3 }]);
});

test("callers are found through a wide barrel", async () => {
  const workspace = project({
    ...behindBarrel("export function later() {}"),
    "main.ts": extension("{ later }", "later"),
  });
  const { hits, status } = await workspace.json("trace", { symbol: "later", direction: "callers", semantic: "off" });
  expect({ hits, status }).toMatchObject({ status: "complete", hits: [{ path: "main.ts", confidence: "exact" }] });
});

test("a text search leaves a minified bundle unparsed", async () => {
  const code = "function wrap(){return needle}";
  const workspace = project({ "plain.js": code, "app.js": `${code}${"var a=1;".repeat(500)}` });
  const { hits, status } = await workspace.json("text_search", { pattern: "needle" });
  expect(status).toBe("complete");
  expect(hits.map(({ path, enclosing }) => [path, enclosing])).toEqual([
    ["app.js", undefined],
    ["plain.js", "wrap"],
  ]);
});
