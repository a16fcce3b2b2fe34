import { expect, test } from "vitest";
import { editable } from "../support/change.js";

/** Makes a move, compares the files that differ, and takes it back. */
async function expectMove(files, operation, args, expected) {
  const workspace = editable(files);
  await workspace.refactor(operation, args);
  expect(workspace.now()).toEqual({ ...files, ...expected });
  await workspace.refactor("undo");
  expect(workspace.now()).toEqual(files);
}

test("a file's imports and importers keep their manner", () => {
  const importer = (to) =>
    `import a from "./${to}.js";\nexport * from './${to}';\nimport b from "@/${to}";\ntype T = import("./${to}.ts").T;\nvi.mock("./${to}");\nrequire("./${to}");\nconst sample = 'import "./a"';\n`;
  const files = {
    "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
    "src/a.ts": 'import "./style.css?raw";\nimport { c } from "./lib";\nimport "node:fs";\n',
    "src/lib/index.ts": "export const c = 1;\n",
    "src/b.ts": importer("a"),
    "src/C.vue": '<script>\nimport a from "./a";\n</script>\n',
  };
  return expectMove(
    files,
    "move_file",
    { path: "src/a.ts", to: "src/lib/z.ts" },
    {
      "src/a.ts": undefined,
      "src/lib/z.ts": 'import "../style.css?raw";\nimport { c } from ".";\nimport "node:fs";\n',
      "src/b.ts": importer("lib/z"),
      "src/C.vue": '<script>\nimport a from "./lib/z";\n</script>\n',
    },
  );
});

test("a folder moves with all that is in it", () => {
  const files = {
    "lib/index.js": 'import "./b.js";\nimport "../main.js";\n',
    "lib/b.js": "",
    "lib/logo.png": "\0\0\0",
    "main.js": 'import "./lib";\nimport "./lib/logo.png";\n',
  };
  return expectMove(
    files,
    "move_file",
    { path: "lib", to: "src/core" },
    {
      ...{
        "lib/index.js": undefined,
        "lib/b.js": undefined,
        "lib/logo.png": undefined,
        "src/core/b.js": "",
        "src/core/logo.png": "\0\0\0",
      },
      "src/core/index.js": 'import "./b.js";\nimport "../../main.js";\n',
      "main.js": 'import "./src/core";\nimport "./src/core/logo.png";\n',
    },
  );
});

test("a Python module moves into a new package", () => {
  const files = {
    "pkg/__init__.py": "from .a import f as f  # kept\n",
    "pkg/a.py": "from . import b\nfrom .b import g\n",
    "pkg/b.py": "def g():\n    from . import a, b\n",
    "use.py": "import pkg\n\npkg.a.f()\n",
    "main.py": "import os, pkg.a\nfrom pkg.a import (\n    f,\n)\n\npkg.a.f()\n",
  };
  return expectMove(
    files,
    "move_file",
    { path: "pkg/a.py", to: "pkg/sub/z.py" },
    {
      "pkg/a.py": undefined,
      "pkg/__init__.py": "from .sub.z import f as f  # kept\n",
      "pkg/sub/__init__.py": "",
      "pkg/sub/z.py": "from .. import b\nfrom ..b import g\n",
      "pkg/b.py": "def g():\n    from .sub import z as a\n    from . import b\n",
      "use.py": "import pkg\nimport pkg.sub.z\n\npkg.sub.z.f()\n",
      "main.py": "import os\nimport pkg.sub.z\nfrom pkg.sub.z import (\n    f,\n)\n\npkg.sub.z.f()\n",
    },
  );
});

test("a Python package and a Go package move", async () => {
  const python = {
    "app/__init__.py": "",
    "app/a.py": "from .b import g\nfrom . import b\nfrom app.b import h\n",
    "app/b.py": "",
    "main.py": "from app import a\n",
  };
  await expectMove(
    python,
    "move_file",
    { path: "app", to: "core" },
    {
      ...{
        "app/__init__.py": undefined,
        "app/a.py": undefined,
        "app/b.py": undefined,
        "core/__init__.py": "",
        "core/b.py": "",
      },
      "core/a.py": "from .b import g\nfrom . import b\nfrom core.b import h\n",
      "main.py": "from core import a\n",
    },
  );
  const go = { "go.mod": "module x.org/m\n", "a/a.go": "package a\n", "m.go": 'package m\n\nimport _ "x.org/m/a"\n' };
  await expectMove(
    go,
    "move_file",
    { path: "a", to: "internal/a" },
    { "a/a.go": undefined, "internal/a/a.go": "package a\n", "m.go": 'package m\n\nimport _ "x.org/m/internal/a"\n' },
  );
});

test.each([
  [{ path: "a.ts", to: "b.ts" }, "b.ts exists already"],
  [{ path: "a.ts", to: ".git/a.ts" }, "belongs to git"],
  [{ path: "a.ts", to: "../a.ts" }, "outside the workspace"],
  [{ path: "a.ts", to: "b.ts/a.ts" }, "b.ts is a file"],
  [{ path: "conf", to: "other" }, "denied"],
  [{ path: "src/a.rs", to: "src/b.rs" }, "not updated for rust"],
  [{ path: "a.ts" }, '"to" is missing'],
])("the move %j is refused", async (args, message) => {
  const files = { "a.ts": "", "b.ts": "", "conf/.env": "A=1", "src/a.rs": "" };
  const workspace = editable(files);
  await expect(workspace.refactor("move_file", args)).rejects.toThrow(message);
  expect(workspace.now()).toEqual(files);
});

const LIBRARY = {
  "a.ts":
    'import { join, sep } from "node:path";\nimport type { T } from "./types.js";\n\nconst BASE = "/";\n\n/** Doc. */\nexport function f(t: T, sep = "") {\n  return join(BASE, t, sep);\n}\n\nexport const g = () => f(sep);\n',
  "types.ts": "export type T = string;\n",
  "b.ts": "import { f as h, g } from './a.js'\n",
  "index.ts": 'export * from "./a.js";\n',
};

test("a declaration takes along what it needs, and its importers follow", () =>
  expectMove(
    LIBRARY,
    "move_symbol",
    { symbol: "f", to: "lib/f.ts" },
    {
      "a.ts":
        'import { sep } from "node:path";\nimport { f } from "./lib/f.js";\n\nexport const BASE = "/";\n\nexport const g = () => f(sep);\n',
      "lib/f.ts":
        'import type { T } from "../types.js";\nimport { join } from "node:path";\nimport { BASE } from "../a.js";\n\n/** Doc. */\nexport function f(t: T, sep = "") {\n  return join(BASE, t, sep);\n}\n',
      "b.ts": "import { g } from './a.js'\nimport { f as h } from './lib/f.js'\n",
      "index.ts": 'export * from "./a.js";\nexport { f } from "./lib/f.js";\n',
    },
  ));

test("a declaration moves to a file that imported it, and stays on offer for a namespace", () => {
  const files = {
    "a.js": "export class A {}\nexport const n = 1;\n",
    "b.js": 'import { A } from "./a.js";\n\nexport const one = new A();\n',
    "c.js": 'import * as a from "./a.js";\nnew a.A();\n',
  };
  return expectMove(
    files,
    "move_symbol",
    { symbol: "A", to: "b.js" },
    {
      "a.js": 'export { A } from "./b.js";\n\nexport const n = 1;\n',
      "b.js": "export class A {}\n\nexport const one = new A();\n",
    },
  );
});

test("a function moves between CommonJS files", () => {
  const head = "'use strict'\n\n";
  const files = {
    "a.js": `${head}const os = require('os')\n\nfunction f() {\n  return os.EOL\n}\n\nmodule.exports = { f }\n`,
    "b.js": "const { f } = require('./a')\nf()\n",
  };
  return expectMove(
    files,
    "move_symbol",
    { symbol: "f", path: "a.js", to: "c.js" },
    {
      "a.js": `${head}const { f } = require('./c.js')\n\nmodule.exports = { f }\n`,
      "b.js": "const { f } = require('./c')\nf()\n",
      "c.js": "const os = require('os')\n\nfunction f() {\n  return os.EOL\n}\n\nmodule.exports = { f };\n",
    },
  );
});

test("a Go function moves within its package", () => {
  const [f, g] = ["// F is.\nfunc F() { fmt.Println(os.Args) }\n", "func G(os T) { fmt.Println(os.Args) }\n"];
  const files = { "a.go": `package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\n${f}\n${g}` };
  return expectMove(
    files,
    "move_symbol",
    { symbol: "F", to: "b.go" },
    {
      "a.go": `package a\n\nimport (\n\t"fmt"\n)\n\n${g}`,
      "b.go": `package a\n\nimport (\n\t"fmt"\n\t"os"\n)\n\n${f}`,
    },
  );
});

test("a member of a Go group moves, unless its value depends on its place", async () => {
  const files = {
    "a.go":
      "package a\n\nconst (\n\tA = iota\n\tB\n)\n\ntype (\n\t// T is.\n\tT struct {\n\t\tn int\n\t}\n\tU int\n)\n",
  };
  await expect(editable(files).refactor("move_symbol", { symbol: "A", to: "b.go" })).rejects.toThrow(
    "its place in a group",
  );
  await expectMove(
    files,
    "move_symbol",
    { symbol: "T", to: "b.go" },
    {
      "a.go": "package a\n\nconst (\n\tA = iota\n\tB\n)\n\ntype (\n\tU int\n)\n",
      "b.go": "package a\n\n// T is.\ntype T struct {\n\tn int\n}\n",
    },
  );
});

test("a Python function that its old module needs imports from there when it is called", () => {
  const [future, rest] = [
    "from __future__ import annotations\n",
    "\n\nclass C:\n    def g(self):\n        return f()\n",
  ];
  const files = { "a.py": `${future}${rest}\n\ndef f() -> C:\n    """Doc."""\n    return C()\n` };
  return expectMove(
    files,
    "move_symbol",
    { symbol: "f", to: "b.py" },
    {
      "a.py": `${future}from b import f\n${rest}`,
      "b.py": `${future}from typing import TYPE_CHECKING\n\nif TYPE_CHECKING:\n    from a import C\n\n\ndef f() -> C:\n    """Doc."""\n    from a import C\n\n    return C()\n`,
    },
  );
});

test("a Python class that needs its base at once is imported late by its old module", () => {
  const [base, user] = ["class A:\n    pass\n\n\n", "    return B()\n"];
  return expectMove(
    { "a.py": `${base}class B(A):\n    pass\n\n\ndef make():\n${user}` },
    "move_symbol",
    { symbol: "B", to: "b.py" },
    {
      "a.py": `${base}def make():\n    from b import B\n\n${user}`,
      "b.py": "from a import A\n\n\nclass B(A):\n    pass\n",
    },
  );
});

test("a module that is exported as a namespace goes on offering what left it", async () => {
  const workspace = editable({
    "a.ts": "export function f() {}\nexport function g() {}\n",
    "index.ts": 'export * as tools from "./a";\n',
    "use.ts": 'import { tools } from "./index";\ntools.f();\n',
  });
  await workspace.refactor("move_symbol", { symbol: "f", to: "b.ts" });
  expect(workspace.read("a.ts")).toMatch(/export \{ f \} from "\.\/b/);
});

const SUBCLASS = { "p/__init__.py": "", "p/a.py": "class A:\n    pass\n\n\nclass B(A):\n    pass\n" };

test.each([
  ["from . import a", "a", ".b"],
  ["import p.a", "p.a", "p.b"],
  ["import p", "p.a", "p.b"],
  ["import p.a as m", "m", "p.b"],
])("after %s, a use of such a class through its old module imports it from the new", (statement, old, module) =>
  expectMove(
    { ...SUBCLASS, "p/c.py": `${statement}\n\nmade = ${old}.B(), ${old}.A()\n` },
    "move_symbol",
    { symbol: "B", to: "p/b.py" },
    {
      "p/a.py": "class A:\n    pass\n",
      "p/b.py": "from p.a import A\n\n\nclass B(A):\n    pass\n",
      "p/c.py": `${statement}\nfrom ${module} import B\n\nmade = B(), ${old}.A()\n`,
    },
  ),
);

test.each(["a.B = None", 'print(a.B, getattr(a, "B"))', "def f(B):\n    return a.B"])(
  "it is refused where a use through the module cannot be rewritten: %s",
  async (use) => {
    const workspace = editable({ ...SUBCLASS, "p/c.py": `from . import a\n\n${use}\n` });
    await expect(workspace.refactor("move_symbol", { symbol: "B", path: "p/a.py", to: "p/b.py" })).rejects.toThrow(
      "each other",
    );
  },
);

test("a Python function moves with the imports of its annotations", () => {
  const head = '"""Doc."""\nfrom __future__ import annotations\n\n';
  const files = {
    "p/__init__.py": "from .a import f as f\n",
    "p/a.py": `${head}import os\nimport typing as t\n\nif t.TYPE_CHECKING:\n    from .c import C\n\n\ndef f(c: C):\n    return os.sep\n\n\ndef g():\n    return f(t)\n`,
    "p/c.py": "class C:\n    pass\n",
  };
  return expectMove(
    files,
    "move_symbol",
    { symbol: "f", to: "p/b.py" },
    {
      "p/__init__.py": "from .b import f as f\n",
      "p/a.py": `${head}import typing as t\nfrom .b import f\n\nif t.TYPE_CHECKING:\n    from .c import C\n\n\ndef g():\n    return f(t)\n`,
      "p/b.py":
        "from __future__ import annotations\nimport os\nimport typing as t\n\nif t.TYPE_CHECKING:\n    from .c import C\n\n\ndef f(c: C):\n    return os.sep\n",
    },
  );
});

test.each([
  [{ "a.ts": "export function f() {}\n", "b.ts": "function f() {}\n" }, "has a f already"],
  [{ "a.ts": "const n = 1;\nexport const f = () => n;\n", "b.ts": "const n = 2;\n" }, "n, which means something else"],
  [{ "a.ts": "let n = 1;\nexport const f = () => n++;\n", "b.ts": "" }, "n is assigned"],
  [{ "a.ts": "const n = 1;\nexport const f = n + 1;\nexport const g = () => f;\n", "b.ts": "" }, "import each other"],
  [{ "a.py": "N = 1\n\ndef f(n=N):\n    return n\n\nM = f()\n", "b.py": "" }, "import each other"],
  [{ "a.ts": "class A {\n  f() {}\n}\n", "b.ts": "" }, "not a top-level"],
])("a move that would break the code is refused: %j", async (files, message) => {
  const workspace = editable(files);
  const [path, to] = Object.keys(files);
  await expect(workspace.refactor("move_symbol", { symbol: "f", path, to })).rejects.toThrow(message);
  expect(workspace.now()).toEqual(files);
});
