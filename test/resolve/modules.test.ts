import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { project, scratchFolder, writeFiles } from "../support/project.js";

function resolverOver(files) {
  const { engine, root } = project(files);
  const modules = engine.modules(engine.workspace.snapshot());
  const language = (from) => engine.languages.forPath(from);
  return {
    root,
    resolve: (from, specifier) => modules.resolve(language(from), from, specifier),
    target: (from, module, name) => modules.target(language(from), from, { module, name }),
    neighbours: (from) => modules.neighbours(language(from), from),
  };
}

test("Node imports lead to sources: compiled endings, folders, tsconfig paths and unbuilt workspace packages", () => {
  const { resolve } = resolverOver({
    "package.json": '{ "workspaces": ["packages/*"] }',
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "src/a.ts": "",
    "src/b.tsx": "",
    "src/lib/index.js": "",
    "packages/core/package.json": '{ "name": "@acme/core", "main": "dist/index.js" }',
    "packages/core/src/index.ts": "",
    "packages/core/src/deep.ts": "",
    "node_modules/left/index.js": "",
  });
  expect(resolve("src/a.ts", "./b.js")).toEqual(["src/b.tsx"]);
  expect(resolve("src/a.ts", "./lib")).toEqual(["src/lib/index.js"]);
  expect(resolve("src/a.ts", "@/b")).toEqual(["src/b.tsx"]);
  expect(resolve("src/a.ts", "@acme/core")).toEqual(["packages/core/src/index.ts"]);
  expect(resolve("src/a.ts", "@acme/core/deep")).toEqual(["packages/core/src/deep.ts"]);
  for (const outside of ["left", "node:fs", "absent", "./absent"]) expect(resolve("src/a.ts", outside)).toEqual([]);
});

test("a tsconfig whose base is not installed does not break relative imports", () => {
  const { resolve } = resolverOver({ "tsconfig.json": '{ "extends": "@absent/base" }', "a.ts": "", "b.ts": "" });
  expect(resolve("a.ts", "./b")).toEqual(["b.ts"]);
});

test("an import never leads out of the workspace", () => {
  const outside = scratchFolder();
  writeFiles(outside, { "secret.ts": "" });
  const { root, resolve } = resolverOver({ "a.ts": "" });
  symlinkSync(outside, path.join(root, "link"));
  expect(resolve("a.ts", "./link/secret")).toEqual([]);
  expect(resolve("a.ts", `../${path.basename(outside)}/secret`)).toEqual([]);
});

test("dotted imports find packages, relative modules and submodules", () => {
  const { resolve, target } = resolverOver({
    "src/app/__init__.py": "",
    "src/app/jobs/__init__.py": "",
    "src/app/jobs/idle.py": "",
    "src/app/threading.py": "",
    "tests/test_idle.py": "",
  });
  expect(resolve("tests/test_idle.py", "app.jobs.idle")).toEqual(["src/app/jobs/idle.py"]);
  expect(resolve("src/app/jobs/idle.py", "..")).toEqual(["src/app/__init__.py"]);
  expect(resolve("src/app/jobs/idle.py", "threading")).toEqual([]);
  expect(target("src/app/jobs/__init__.py", ".", "idle")).toEqual({ files: ["src/app/jobs/idle.py"] });
  expect(target("tests/test_idle.py", "app.jobs", "run")).toEqual({ files: ["src/app/jobs/__init__.py"], name: "run" });
});

test("a folder module is all its files but the tests, and its files see each other", () => {
  const { resolve, neighbours } = resolverOver({
    "go.mod": "module example.test/app\n\nreplace example.test/lib => ./third\n",
    "main.go": "",
    "idle/a.go": "",
    "idle/b.go": "",
    "idle/a_test.go": "",
    "third/lib.go": "",
  });
  expect(resolve("main.go", "example.test/app/idle")).toEqual(["idle/a.go", "idle/b.go"]);
  expect(resolve("main.go", "example.test/lib")).toEqual(["third/lib.go"]);
  expect(resolve("main.go", "example.test/application")).toEqual([]);
  expect(neighbours("idle/a.go")).toEqual(["idle/b.go"]);
  expect(neighbours("idle/a_test.go")).toEqual(["idle/a.go", "idle/b.go"]);
});
