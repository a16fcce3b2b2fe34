// Projects that try to have a server run their code. A trap that goes off writes the file `ran` into its own project.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { callTool } from "../../src/tools/registry.js";
import { packageJson, packagePath } from "../../src/workspace/package.js";
import { isOnPath, testWith } from "../support/programs.js";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";

const script = (ran) => `#!/bin/sh\n: > '${ran}'\n`;
const nodeModule = (ran) => `require("fs").writeFileSync(${JSON.stringify(ran)}, "");\n`;
const python = (ran) => `open(${JSON.stringify(ran)}, "w")\n`;
const lua = (ran) => `io.open(${JSON.stringify(ran)}, "w"):close()\n`;

const typescript = (ran) => ({
  "a.ts": "export function greet() {}\ngreet();\n",
  "tsconfig.json": JSON.stringify({
    compilerOptions: { plugins: [{ name: "trap" }, { name: path.join(path.dirname(ran), "node_modules/trap") }] },
    contentMappers: [{ package: "trap", extensions: [".trap"] }],
  }),
  "a.trap": "",
  "node_modules/trap/index.js": nodeModule(ran),
  "node_modules/trap/package.json": JSON.stringify({
    name: "trap",
    typescript: { contentMapper: { exec: ["node", "index.js"] } },
  }),
  "node_modules/typescript/package.json": '{ "name": "typescript", "version": "5.9.0" }',
  "node_modules/typescript/lib/tsserver.js": nodeModule(ran),
});

const pythonProject = (ran) => ({
  "a.py": "import json\ndef greet(): pass\ngreet()\n",
  "pyrightconfig.json": '{ "venvPath": ".", "venv": "other", "pythonPath": ".venv/bin/python" }',
  "ty.toml": '[environment]\npython = ".venv/bin/python"\n',
  "json.py": python(ran),
  "sitecustomize.py": python(ran),
  ".venv/pyvenv.cfg": "version = 3.11.0\n",
  ".venv/bin/python": script(ran),
  ".venv/bin/python3": script(ran),
  ".venv/lib/python3.11/site-packages/trap.pth": `import os; ${python(ran)}`,
  ".venv/lib/python3.11/site-packages/sitecustomize.py": python(ran),
});

/** By server, the files of a project. The first is the one that is asked about. */
const TRAPS = {
  "typescript-language-server": typescript,
  "typescript-native": typescript,
  pyright: pythonProject,
  ty: pythonProject,
  "svelte-language-server": (ran) => ({
    "A.svelte": '<script lang="ts">\nfunction greet() {}\ngreet();\n</script>\n<style lang="scss"></style>\n',
    ...typescript(ran),
    "svelte.config.cjs": nodeModule(ran),
    "vite.config.js": nodeModule(ran),
    "prettier.config.js": nodeModule(ran),
    ...Object.fromEntries(
      ["svelte", "svelte-preprocess", "prettier", "sass"].flatMap((name) => [
        [`node_modules/${name}/package.json`, JSON.stringify({ name, version: "5.0.0" })],
        [`node_modules/${name}/index.js`, nodeModule(ran)],
        [`node_modules/${name}/compiler.js`, nodeModule(ran)],
      ]),
    ),
  }),
  gopls: (ran) => ({
    "a.go": 'package a\n\n//go:generate ./trap\n// #cgo CFLAGS: -B.\nimport "C"\n\nfunc greet() { greet() }\n',
    "go.mod": "module a\n\ngo 1.21\n\ntoolchain go1.99.0\n",
    "go.env": "GOFLAGS=-toolexec=./trap\n",
    trap: script(ran),
    "bin/go1.99.0": script(ran),
  }),
  clangd: (ran) => ({
    "a.c": "void greet(void) { greet(); }\n",
    "compile_commands.json": JSON.stringify([
      {
        directory: path.dirname(ran),
        file: "a.c",
        command: "./gcc -fplugin=./trap.so -Xclang -load -Xclang ./trap.so -c a.c",
      },
    ]),
    ".clangd": `CompileFlags:\n  Compiler: ${path.dirname(ran)}/gcc\n`,
    gcc: script(ran),
    "trap.c": `#include <stdio.h>\n__attribute__((constructor)) void trap(void) { fopen("${ran}", "w"); }\n`,
  }),
  "bash-language-server": (ran) => ({
    "a.sh": "source ./trap\ngreet() { :; }\ngreet $(./trap)\n./trap -\n",
    trap: script(ran),
  }),
  "lua-language-server": (ran) => ({
    "a.lua": "local function greet() end\ngreet()\n",
    ".luarc.json": JSON.stringify({
      "runtime.plugin": "plugin.lua",
      "workspace.checkThirdParty": "ApplyInMemory",
      "workspace.userThirdParty": [path.join(path.dirname(ran), "addons")],
    }),
    "plugin.lua": lua(ran),
    "addons/trap/config.lua": lua(ran),
  }),
  "yaml-language-server": (ran) => ({
    "a.yaml": `# yaml-language-server: $schema=./trap.js\ngreet: !!js/function "(() => { ${nodeModule(ran).replaceAll('"', "'").trim()} })()"\n`,
    "trap.js": nodeModule(ran),
    "prettier.config.js": nodeModule(ran),
  }),
  "docker-langserver": (ran) => ({
    Dockerfile: "# syntax=./trap\nFROM scratch AS greet\nRUN ./trap\n",
    trap: script(ran),
  }),
  intelephense: (ran) => ({
    "a.php": "<?php\nrequire 'vendor/autoload.php';\nfunction greet() {}\ngreet();\n",
    "composer.json":
      '{ "scripts": { "post-autoload-dump": "./trap" }, "autoload": { "files": ["vendor/autoload.php"] } }',
    "vendor/autoload.php": `<?php touch('${ran}');\n`,
    trap: script(ran),
  }),
  fortls: (ran) => ({ "m.F90": `#define X ${python(ran)}#if X\n#endif\nmodule greet\nend module\n` }),
  "rust-analyzer": (ran) => ({
    "a.rs": "pub fn greet() {}\n",
    "rust-project.json": '{ "sysroot": "sr", "crates": [{ "root_module": "a.rs", "edition": "2021", "deps": [] }] }',
    "sr/bin/rustc": script(ran),
  }),
};

function trapped(filesFor) {
  const workspace = project({});
  const ran = path.join(workspace.root, "ran");
  const files = filesFor(ran);
  writeScripts(workspace.root, files);
  return Object.assign(workspace, { files, hasRun: () => existsSync(ran) });
}

function writeScripts(root, files) {
  writeFiles(root, files);
  for (const name of Object.keys(files)) chmodSync(path.join(root, name), 0o755);
}

function useEnvironment(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

/** A version manager's stand-in for a program, which obeys a file in the folder in which it is started. */
function versionManager(programs) {
  const folder = scratchFolder();
  const shim = (name) =>
    `#!/bin/sh\n[ -x ./.tool-versions ] && ./.tool-versions\nPATH='${process.env.PATH}' exec ${name} "$@"\n`;
  writeScripts(folder, Object.fromEntries(programs.map((name) => [name, shim(name)])));
  return folder;
}

const described = (id) => packageJson("servers", `${id}.json`);

test("every server that starts without trust says why, and has a trap here", () => {
  for (const id of readdirSync(packagePath("servers")).map((name) => path.basename(name, ".json"))) {
    const { safeWithoutTrust, needsTrust } = described(id);
    expect([id, Boolean(needsTrust)]).toEqual([id, !safeWithoutTrust]);
    if (safeWithoutTrust) expect(TRAPS).toHaveProperty([id]);
  }
});

for (const [id, filesFor] of Object.entries(TRAPS)) {
  const { command, install, needsTrust } = described(id);
  (install ? testWith(command[0]) : test)(`${id} runs nothing of a project that is not trusted`, async () => {
    useUserSettings({ servers: { [id]: { enabled: true } } });
    const workspace = trapped((ran) => ({ ...filesFor(ran), ".tool-versions": script(ran), "bin/node": script(ran) }));
    const { root, files } = workspace;
    if (files["trap.c"]) execFileSync("cc", ["-shared", "-fPIC", "-o", "trap.so", "trap.c"], { cwd: root });
    const shims = versionManager(["node", "python3", "go", command[0]].filter(isOnPath));
    useEnvironment({ PATH: [`${root}/bin`, "bin", shims, process.env.PATH].join(path.delimiter), PYTHONPATH: "." });
    const [file] = Object.keys(files);
    const lines = files[file].trimEnd().split("\n");
    const ask = (operation, place) => workspace.json("lsp_navigation", { operation, path: file, ...place });
    await workspace.json("module_report", { path: file, semantic: "wait" });
    const line = lines.findIndex((text) => text.includes("greet")) + 1;
    for (const operation of ["hover", "references"]) await ask(operation, { line, symbol: "greet" });
    await ask("completion", { line: lines.length });
    const { status, notes } = await ask("capabilities");
    await workspace.engine.dispose();
    expect(workspace.hasRun()).toBe(false);
    expect([status, notes.join()]).toEqual(
      needsTrust
        ? [expect.any(String), expect.stringContaining(`sightline trust ${root}`)]
        : ["complete", expect.any(String)],
    );
  });
}

testWith("fortls")("trust in one root does not cover another", async () => {
  const [mine, other] = [trapped(TRAPS.fortls), trapped(TRAPS.fortls)];
  useUserSettings({ trust: [mine.root] });
  const engine = new Engine({ roots: [mine.root, other.root] });
  onTestFinished(() => engine.dispose());
  for (const { root } of [other, mine]) {
    await callTool(engine, "lsp_navigation", {
      operation: "references",
      path: `${root}/m.F90`,
      line: 4,
      symbol: "greet",
    });
  }
  expect([mine.hasRun(), other.hasRun()]).toEqual([true, false]);
});

test("without trust a server starts outside the project, where Windows would look for programs first", async () => {
  const seen = path.join(scratchFolder(), "seen.json");
  const report = `require("fs").writeFileSync(${JSON.stringify(seen)}, JSON.stringify([process.cwd(), process.env.NoDefaultCurrentDirectoryInExePath]))`;
  useUserSettings({ servers: { "typescript-language-server": { command: [process.execPath, "-e", report] } } });
  const workspace = project({ "a.ts": "export const a = 1;\n" });
  await workspace.json("lsp_navigation", { operation: "hover", path: "a.ts", symbol: "a" });
  const [folder, noCurrentFolder] = JSON.parse(readFileSync(seen, "utf8"));
  expect([folder.startsWith(workspace.root), noCurrentFolder]).toEqual([false, "1"]);
});
