// `record` under each real test runner.
import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { testWith } from "../support/programs.js";
import { FORMATS, recordable } from "../support/recording.js";

const modulesWith = (program) =>
  realpathSync(execFileSync("which", [program], { encoding: "utf8" }).trim()).replace(/(?<=node_modules).*/, "");

/** Both tests can reach both functions, and each runs one. */
async function expectNarrowed(repo, testsByFunction) {
  const all = Object.values(testsByFunction).sort();
  for (const name of Object.keys(testsByFunction)) expect(await repo.tests(name)).toEqual(all);
  expect(await repo.record()).toEqual({ recorded: all, kept: [], skipped: [] });
  for (const [name, only] of Object.entries(testsByFunction)) expect(await repo.tests(name)).toEqual([only]);
  expect(repo.git("status", "--porcelain")).toBe("");
}

test.each(["forks", "threads"])("vitest, with TypeScript classes, in %s", async (pool) => {
  const testOf = (format) =>
    `import { test } from "vitest";\nimport { Printer } from "./printer";\ntest("a", () => { new Printer("${format}").print(); });\n`;
  const repo = recordable(
    {
      "package.json": '{ "type": "module" }',
      "vitest.config.ts": `export default { cacheDir: ".cache", test: { pool: "${pool}" } };\n`,
      "printer.ts": `interface Printable { print(): string }
export class Printer implements Printable {
  constructor(private readonly format: string) {}
  print(): string { return this.format === "json" ? this.json : this.#text(); }
  get json(): string { return asJson(); }
  #text(): string { return asText(); }
}
const asJson = (): string => "{}";
function asText(): string { return ""; }
`,
      "json.test.ts": testOf("json"),
      "text.test.ts": testOf("text"),
    },
    packagePath("node_modules"),
  );
  await expectNarrowed(repo, { asJson: "json.test.ts", asText: "text.test.ts" });
});

for (const runner of ["jest", "mocha"]) {
  testWith(runner)(runner, async () => {
    const testOf = (format) =>
      `const { render } = require("../formats");\nit("a", () => { render("${format}", 1); });\n`;
    const repo = recordable(
      {
        "package.json": JSON.stringify({ scripts: { test: runner } }),
        "formats.js": `${FORMATS.replace("export ", "")}module.exports = { render };\n`,
        "test/json.test.js": testOf("json"),
        "test/text.test.js": testOf("text"),
      },
      modulesWith(runner),
    );
    await expectNarrowed(repo, { asJson: "test/json.test.js", asText: "test/text.test.js" });
  });
}

const PYTHON = {
  "pytest.ini": "[pytest]\npythonpath = .\n",
  "formats.py": `import functools

def render(format):
    return as_json() if format == "json" else as_text()

@functools.cache
def as_json():
    return "{}"

def as_text():
    return ""
`,
  "tests/test_text.py": 'from formats import render\n\ndef test_a():\n    render("text")\n',
};

testWith("pytest")("pytest, with code that runs in a thread", async () => {
  const repo = recordable({
    ...PYTHON,
    "tests/test_json.py": `from concurrent.futures import ThreadPoolExecutor
from formats import render

def test_a():
    ThreadPoolExecutor().submit(render, "json").result()
`,
  });
  await expectNarrowed(repo, { as_json: "tests/test_json.py", as_text: "tests/test_text.py" });
  // A decorator may call the function when the module loads.
  repo.replace("formats.py", "@functools.cache", "@functools.partial(lambda run: run() and run)");
  expect(await repo.tests()).toEqual(["tests/test_json.py", "tests/test_text.py"]);
});

testWith("pytest")("a test that takes over Python's profile hook is not recorded", async () => {
  const repo = recordable({
    ...PYTHON,
    "tests/test_json.py":
      'import sys\nfrom formats import render\n\ndef test_a():\n    sys.setprofile(None)\n    render("json")\n',
  });
  expect((await repo.record()).skipped).toEqual([
    { path: "tests/test_json.py", reason: "a part of its run could not be traced" },
  ]);
  expect(await repo.tests("as_json")).toEqual(["tests/test_json.py"]);
});

testWith("go")("go test, with two files of one package and code in another", async () => {
  const testOf = (name, format) =>
    `package app\n\nimport (\n\t"testing"\n\n\t"example.com/app/formats"\n)\n\nfunc Test${name}(t *testing.T) { formats.Render("${format}") }\n`;
  const repo = recordable({
    "go.mod": "module example.com/app\n\ngo 1.21\n",
    "formats/formats.go": `package formats

func Render(format string) {
	if format == "json" {
		asJSON()
	} else {
		asText()
	}
}

func asJSON() { println("{}") }

func asText() {}
`,
    "json_test.go": testOf("JSON", "json"),
    "text_test.go": testOf("Text", "text"),
  });
  await expectNarrowed(repo, { asJSON: "json_test.go", asText: "text_test.go" });
});
