import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { explain } from "../../src/lifecycle/explain.js";
import { RULES } from "../../src/lifecycle/rules/index.js";
import { packagePath } from "../../src/workspace/package.js";
import { findingsIn } from "../support/findings.js";
import { fixture } from "../support/fixture.js";
import { project } from "../support/project.js";

// A marker `«rule»` stands on each line that must get a warning, and `«info.rule»` on each that must get an info.
test.each(readdirSync(packagePath("fixtures", "lifecycle", "rules")))(
  "%s has exactly its marked findings",
  async (name) => {
    const files = fixture(`lifecycle/rules/${name.replace(/\.txt$/, "")}`);
    const marked = Object.entries(files).flatMap(([path, text]) =>
      text
        .split("\n")
        .flatMap((line, index) => [...line.matchAll(/«(.+?)»/g)].map(([, rule]) => `${path}:${index + 1} ${rule}`)),
    );
    const found = (await findingsIn(files)).map(
      ({ path, line, severity, rule }) => `${path}:${line} ${severity === "info" ? "info." : ""}${rule}`,
    );
    expect(found.sort()).toEqual(marked.sort());
  },
);

const codeBlocksOf = (markdown) =>
  [...markdown.matchAll(/^```(\w+)\n(.*?)^```/gms)].map(([, ending, code]) => ({ ending, code }));
const manual = (page) => readFileSync(packagePath("docs", page), "utf8");

describe("the manual", () => {
  test.each(RULES)("$id fires on its first example and not on its second", async ({ id, example }) => {
    const { extension, bad, good } = example;
    const found = await findingsIn({ [`bad/a.${extension}`]: `${bad}\n`, [`good/a.${extension}`]: `${good}\n` });
    expect(found.map(({ path, rule }) => `${path} ${rule}`)).toEqual([`bad/a.${extension} ${id}`]);
  });

  test("the page of rules is current", async () => {
    const [written] = /^.*-->\n/s.exec(manual("rules.md"));
    const sections = RULES.map((rule) => `\n## ${rule.id}\n\n${explain(rule)}\n`);
    await expect(written + sections.join("")).toMatchFileSnapshot(packagePath("docs/rules.md"));
  });

  test("a project declares its own scheduler and short-lived value", async () => {
    const [settings, source] = codeBlocksOf(manual("models.md"));
    expect(await findingsIn({ "a.js": source.code })).toEqual([]);
    expect(await findingsIn({ ".sightline.json": settings.code, "a.js": source.code })).toMatchObject([
      { rule: "stale-value", severity: "warning", line: 2, hops: [{ step: "later 1s" }] },
    ]);
  });
});

test("a base class in a file that is not read takes no listener away", async () => {
  const files = {
    "base.js": "export class Base {}\n",
    "sound.js": `import { Base } from "./base.js";
export class Sound extends Base {
  wake = () => 1;
  sleep = () => 2;
  open() {
    window.addEventListener("click", this.wake);
    window.addEventListener("blur", this.sleep);
  }
  close() { window.removeEventListener("blur", this.sleep); }
}
`,
  };
  expect(await findingsIn(files, "sound.js")).toMatchObject([{ rule: "missing-cleanup", line: 6 }]);
});

test("one file's findings include the promises that it drops of functions elsewhere", async () => {
  const files = {
    "mail.js": "export async function send(to) {\n  await fetch(to);\n}\n",
    "route.js":
      'import "node:http";\nimport { send } from "./mail.js";\nexport function invite(to) {\n  send(to);\n}\n',
  };
  expect(await findingsIn(files, "route.js")).toMatchObject([
    { rule: "unhandled-rejection", severity: "warning", line: 4 },
  ]);
});

test("code and its tests give their findings in one answer, under one count of progress", async () => {
  const hazard = "def make(names):\n    for name in names:\n        handlers.append(lambda: print(name))\n";
  const workspace = project({ "a.py": hazard, "tests/test_a.py": hazard, "z.py": hazard });
  const steps = [];
  const onProgress = ({ done, total }) => steps.push(`${done}/${total}`);
  const { findings } = await workspace.json("diagnostics", { paths: ["."], sources: ["lifecycle"] }, { onProgress });
  expect(findings.map(({ path }) => path)).toEqual(["a.py", "tests/test_a.py", "z.py"]);
  expect(steps).toEqual(["1/3", "2/3", "3/3"]);
});

test("a trace follows a callback into an override whose file nothing on the way imports", async () => {
  const workspace = project({
    "runner.ts": "export class Runner {\n  run(job: () => void) {\n    job();\n  }\n}\n",
    "slow.ts": `import { Runner } from "./runner.js";
export class Slow extends Runner {
  run(job: () => void) {
    setTimeout(job, 1000);
  }
}
`,
    "main.ts": `import type { Runner } from "./runner.js";
export function start(runner: Runner) {
  runner.run(tick);
}
function tick() {}
`,
  });
  await workspace.json("workspace_index", { action: "build" });
  const { retention } = await workspace.json("trace", { symbol: "tick", direction: "retention", semantic: "off" });
  expect(retention.map(({ to }) => to)).toContain("setTimeout at slow.ts:4");
});

test.each([
  ["4.19.0", [{ rule: "unhandled-rejection", severity: "warning", path: "rows.js", line: 1 }]],
  ["5.0.0", []],
])("a file of handlers is judged by the routes that use it, under Express %s", async (express, expected) => {
  const files = {
    "package.json": JSON.stringify({ dependencies: { express } }),
    "routes.js": 'import express from "express";\nimport { list } from "./rows.js";\nexpress().get("/", list);\n',
    "rows.js": 'export async function list(req, res) { res.json(await fetch("/rows")); }\n',
  };
  expect(await findingsIn(files, "rows.js")).toMatchObject(expected);
});
