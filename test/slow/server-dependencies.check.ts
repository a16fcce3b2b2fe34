// What a server knows of installed packages, and of a file that has just changed.
import { expect, test } from "vitest";
import { testWith } from "../support/programs.js";
import { project, useUserSettings } from "../support/project.js";

const SITE = ".venv/lib/python3.11/site-packages";
const VENV = { ".venv/pyvenv.cfg": "version = 3.11.2\n", [`${SITE}/pip/__init__.py`]: "def own() -> int: ...\n" };

const hover = async (workspace, path, symbol) =>
  (await workspace.json("lsp_navigation", { operation: "hover", path, symbol })).hover;
const problems = async (workspace, path) => {
  const { status, findings } = await workspace.json("diagnostics", { paths: [path], sources: ["lsp"] });
  return [status, ...findings.filter(({ severity }) => severity === "error").map(({ line }) => line)];
};

testWith("pyright-langserver")("without trust, Python's names lead into the project's environment", async () => {
  const workspace = project({
    ...VENV,
    [`${SITE}/editable.pth`]: "# comment\n../../../../lib\n",
    "lib/linked.py": "",
    "pyrightconfig.json": '{ "extraPaths": ["other"] }',
    "a.py": "from pip import own\nimport linked\nown()\n",
  });
  const { hits } = await workspace.json("lsp_navigation", {
    operation: "definition",
    path: "a.py",
    line: 3,
    symbol: "own",
  });
  expect(hits).toMatchObject([{ path: `${SITE}/pip/__init__.py`, confidence: "confirmed" }]);
  expect(await problems(workspace, "a.py")).toEqual(["complete"]);
});

testWith("pyright-langserver")("a warm server sees a package that was installed, and then upgraded", async () => {
  const workspace = project({ ...VENV, "a.py": "from fresh import make\nvalue = make()\n" });
  expect(await problems(workspace, "a.py")).toEqual(["complete", 1]);
  workspace.write({ [`${SITE}/fresh/__init__.py`]: "def make() -> int: ...\n" });
  expect(await hover(workspace, "a.py", "value")).toContain("value: int");
  workspace.write({ [`${SITE}/fresh/__init__.py`]: "def make() -> str: ...\n" });
  expect(await hover(workspace, "a.py", "value")).toContain("value: str");
});

test.each(["typescript-language-server", "typescript-native"])("%s sees types that a generator rewrote", async (id) => {
  useUserSettings({ servers: { [id]: { enabled: true } } });
  const generated = (type) => ({ "node_modules/.orm/client/types/index.d.ts": `export declare const id: ${type};\n` });
  const workspace = project({
    ...generated("number"),
    "node_modules/orm/index.d.ts": 'export * from "../.orm/client/types";\n',
    "tsconfig.json": "{}",
    "a.ts": 'import { id } from "orm";\nexport const copy = id;\n',
  });
  expect(await hover(workspace, "a.ts", "copy")).toBe("const copy: number");
  const [{ pid }] = workspace.engine.servers.running();
  workspace.write({ "node_modules/orm/debug.log": "" });
  await hover(workspace, "a.ts", "copy");
  expect(workspace.engine.servers.running()).toMatchObject([{ pid }]);
  workspace.write(generated("string"));
  expect(await hover(workspace, "a.ts", "copy")).toBe("const copy: string");
});

testWith("intelephense")("diagnostics just after an edit are those of the new text", async () => {
  const calling = (name) => ({ "a.php": `<?php\nfunction greet() {}\n${name}();\n` });
  const workspace = project(calling("greet"));
  expect(await problems(workspace, "a.php")).toEqual(["complete"]);
  workspace.write(calling("missing"));
  expect(await problems(workspace, "a.php")).toEqual(["complete", 3]);
  workspace.write({ "lib.php": "<?php\nfunction missing() {}\n" });
  expect(await problems(workspace, "a.php")).toEqual(["complete"]);
  workspace.write({ "lib.php": "<?php\n" });
  expect(await problems(workspace, "a.php")).toEqual(["complete", 3]);
});
