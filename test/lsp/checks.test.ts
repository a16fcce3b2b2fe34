import path from "node:path";
import { expect, test } from "vitest";
import { ProjectChecks } from "../../src/lsp/checks/index.js";
import { sightline } from "../support/cli.js";
import { testWith } from "../support/programs.js";
import { project } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

async function problemsOf(id, files) {
  const { engine, root } = project(files);
  const server = engine.servers.catalog.find((each) => each.id === id);
  const checks = new ProjectChecks(engine.workspace, engine.workspace.snapshot());
  const found = await checks.around(server, path.join(root, "app", "file"));
  return found.flatMap(({ text, optional }) => (optional ? [] : text));
}

const VENV = { ".venv/pyvenv.cfg": "version = 3.11.0\n" };
const TS = "typescript-language-server";

test.each([
  [
    TS,
    { "app/package.json": '\ufeff{ "dependencies": { "@a/b": "1" } }', "pnpm-lock.yaml": "" },
    "(@a/b); run `pnpm install`",
    { "node_modules/@a/b/index.js": "" },
  ],
  [
    TS,
    { "tsconfig.json": '{\n"a" 1 }' },
    "tsconfig.json does not parse (colon expected on line 2)",
    { "tsconfig.json": "{ /* fine */ }" },
  ],
  [
    TS,
    { "app/tsconfig.json": '{ "extends": ["../base"], }' },
    "extends ../base, which does not exist",
    { "base.json": "{}" },
  ],
  [
    "pyright",
    { "requirements.txt": "No_Such.pkg>=1 # why\r\n" },
    "(No_Such.pkg); no virtual environment",
    { ...VENV, ".venv/lib/python3.11/site-packages/no_such_pkg-1.0.dist-info/METADATA": "" },
  ],
  [
    "pyright",
    { ...VENV, "pyproject.toml": "[project]\ndependencies = ['a[x]', 'b; os_name==\"nt\"']" },
    "(a); in the virtual environment .venv",
    { ".venv/Lib/site-packages/a-2.dist-info/METADATA": "" },
  ],
  [
    "intelephense",
    { "composer.json": '{ "require": { "php": "8", "a/b": "1" } }' },
    "(a/b); run `composer install`",
    { "vendor/composer/installed.json": "" },
  ],
  ["clangd", { "CMakeLists.txt": "" }, "CMAKE_EXPORT_COMPILE_COMMANDS", { "build/debug/compile_commands.json": "[]" }],
  ["jdtls", {}, "no Maven or Gradle build", { "pom.xml": "" }],
  ["dart", { "pubspec.yaml": "" }, "dart pub get", { ".dart_tool/package_config.json": "" }],
])("%s: %j lacks something, until it is fixed", async (id, files, problem, fix) => {
  expect(await problemsOf(id, files)).toEqual([expect.stringContaining(problem)]);
  expect(await problemsOf(id, { ...files, ...fix })).toEqual([]);
});

testWith("go")("a Go module that is neither fetched nor replaced is named", async () => {
  const manifest =
    "module a\n\nrequire (\n\texample.com/b v1.0.0\n\texample.com/c v1.0.0\n)\nreplace example.com/c => ../c\n";
  expect(await problemsOf("gopls", { "go.mod": manifest })).toEqual([expect.stringContaining("(example.com/b);")]);
});

test("missing dependencies are said once, by doctor and in place of their errors, and a true error stays", async () => {
  useQuickServer();
  const user = 'import { each } from "absent";\neach((item) => item);\n';
  const { root } = project({
    "package.json": '{ "dependencies": { "absent": "1" } }',
    "tsconfig.json": '{ "compilerOptions": { "strict": true } }',
    "a.ts": user,
    "b.ts": `${user}export const wrong: number = "text";\n`,
  });
  const cause = "dependencies of package.json are not installed (absent); run `npm install`";
  const check = await sightline(["check", "--sources", "lsp", "--format", "json"], { cwd: root });
  expect([check.code, JSON.parse(check.stdout)]).toMatchObject([
    1,
    {
      status: "partial",
      findings: [{ path: "b.ts", line: 3 }],
      notes: [`${cause}. Left out: 4 findings that this can cause`],
    },
  ]);
  const { stdout } = await sightline(["doctor"], { cwd: root });
  expect(stdout).toContain(`next:\n  ${cause}`);
  expect(stdout).toMatch(/never run.*ruby-lsp/);
});
