import { expect, test } from "vitest";
import { project } from "../support/project.js";
import { pathsOf } from "../support/repository.js";

function asking(files) {
  const workspace = project(files);
  const impact = (symbol) => workspace.json("impact", { symbol }, { oneShot: true });
  return { impact, tests: async (symbol) => pathsOf((await impact(symbol)).tests).sort() };
}

const caseOf = (imports, code) => `import ${imports};\nit("works", async () => {\n  ${code};\n});\n`;

test("TypeScript: a method counts where its class is made", async () => {
  const { impact, tests } = asking({
    "package.json": '{ "scripts": { "test": "jest" } }',
    "shapes.ts": `export interface Shape { area(): number }
export class Circle implements Shape { area() { return 3; } toString() { return "o"; } }
export class Square implements Shape { area() { return 4; } }
export class Tile extends Square {}
export const measure = (shape: Shape) => (shape instanceof Circle ? 0 : shape.area());
export const table = { up() { return up(); }, down() { return 0; } };
function up() { return 1; }
function setUp() { return 1; }
export const ready = setUp();
`,
    "circle.test.ts": caseOf('{ Circle, measure } from "./shapes"', "measure(new Circle())"),
    "tile.test.ts": caseOf('{ Tile, measure } from "./shapes"', "measure(new Tile())"),
    "down.test.ts": caseOf('{ table } from "./shapes"', "table.down()"),
    "any key.test.ts": caseOf('{ table } from "./shapes"', "table[key]()"),
  });
  expect(await tests("Circle.area")).toEqual(["circle.test.ts"]);
  expect(await tests("Circle.toString")).toEqual(["circle.test.ts"]);
  expect(await tests("Square.area")).toEqual(["tile.test.ts"]);
  expect(await tests("setUp")).toHaveLength(4);
  expect((await impact("shapes.ts:7")).commands).toEqual(["npx jest --runTestsByPath 'any key.test.ts'"]);
  const [{ via }] = (await impact("Square.area")).tests;
  expect(via.map(({ handle }) => handle)).toEqual(['it("works")', "measure", "Square.area"]);
});

test("TypeScript: dynamic imports, setup files and programs widen the selection", async () => {
  const { impact, tests } = asking({
    "vitest.config.ts": 'export default { test: { setupFiles: ["./test/setup.ts"] } };\n',
    "src/load.ts": "export const load = (name) => import(`./plugins/$" + "{name}.js`);\n",
    "src/plugins/a.ts": "export function activate() {}\n",
    "src/reset.ts": "export function reset() {}\n",
    "src/cli.ts": "function greet() {}\ngreet();\n",
    "test/setup.ts": 'import { reset } from "../src/reset.js";\nbeforeEach(() => reset());\n',
    "test/load.test.ts": caseOf('{ load } from "../src/load.js"', 'await load("a")'),
    "test/run.test.ts": caseOf('{ execSync } from "node:child_process"', "execSync(command)"),
  });
  expect(await impact("activate")).toMatchObject({
    tests: [{ path: "test/load.test.ts", reason: "src/load.ts:1 has a dynamic import" }],
    commands: ["npx vitest run test/load.test.ts"],
  });
  expect(await tests("reset")).toEqual(["test/load.test.ts", "test/run.test.ts"]);
  expect(await tests("greet")).toEqual(["test/run.test.ts"]);
});

test("a computed import leads to a file with no other use, and a constant one only where it says", async () => {
  const { tests } = asking({
    "src/load.ts": "export const load = (name) => import(name);\n",
    "src/color.ts": 'const runtime = "cloud:workers";\nexport const color = () => import(runtime);\n',
    "src/plugin.ts": "export function activate() {}\n",
    "test/load.test.ts": caseOf('{ load } from "../src/load.js"', "await load(name)"),
    "test/color.test.ts": caseOf('{ color } from "../src/color.js"', "await color()"),
  });
  expect(await tests("activate")).toEqual(["test/load.test.ts"]);
  expect(await tests("color")).toEqual(["test/color.test.ts"]);
});

test("Python: fixtures, decorators, special methods and computed names", async () => {
  const { impact, tests } = asking({
    "app/__init__.py": "",
    "app/core.py": `def connect():
    pass

def unused():
    pass

class Walker:
    def visit(self, node):
        return getattr(self, f"visit_{node.kind}")(node)

    def visit_leaf(self, node):
        pass

    def __len__(self):
        return 0
`,
    "app/web.py": 'from flask import Flask\napp = Flask(__name__)\n\n@app.route("/")\ndef home():\n    return ""\n',
    "tests/conftest.py":
      "import pytest\nfrom app.core import connect\n\n@pytest.fixture\ndef database():\n    return connect()\n",
    "tests/test_store.py": "def test_saves(database):\n    pass\n",
    "tests/test_walk.py": "from app.core import Walker\n\ndef test_walks():\n    Walker().visit(None)\n",
    "tests/test_web.py": 'from app.web import app\n\ndef test_home():\n    app.test_client().get("/")\n',
  });
  expect((await impact("connect")).commands).toEqual(["pytest tests/test_store.py"]);
  expect(await tests("visit_leaf")).toEqual(["tests/test_walk.py"]);
  expect(await tests("__len__")).toEqual(["tests/test_walk.py"]);
  expect(await tests("home")).toEqual(["tests/test_web.py"]);
  expect(await impact("unused")).toMatchObject({ status: "complete", tests: [], untested: [{ handle: "unused" }] });
});

test("Go: interfaces, init and the methods that the library calls", async () => {
  const testOf = (name, code) => `package store\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) { ${code} }\n`;
  const { impact, tests } = asking({
    "go.mod": "module example.com/m\n",
    "store/store.go": `package store

type Saver interface{ Save() }
type Disk struct{}
type Memory struct{}

func (Disk) Save()           {}
func (Disk) String() string  { return "" }
func (Memory) Save()         {}
func Run(s Saver)            { s.Save() }
func register()              {}
func init()                  { register(); Log = logger() }
func format()                {}
func logger() func()         { return func() { format() } }

var Log func()
`,
    "store/disk_test.go": testOf("Disk", "Run(Disk{})"),
    "store/memory_test.go": testOf("Memory", "Run(&Memory{}); Log()"),
  });
  expect((await impact("Disk.Save")).commands).toEqual(["go test ./store -run '^(TestDisk)$'"]);
  expect(await tests("format")).toEqual(["store/memory_test.go"]);
  expect(await tests("Disk.String")).toEqual(["store/disk_test.go"]);
  expect((await impact("register")).commands).toEqual(["go test ./store"]);
});

test("Rust, Maven, Gradle and node:test get their commands", async () => {
  const javaTest = (name) => `class ${name}Test { @Test void works() { new ${name}().run(); } }\n`;
  const { impact } = asking({
    "Cargo.toml": '[package]\nname = "calc"\n',
    "src/lib.rs": "pub mod sums;\n",
    "src/sums.rs":
      "pub fn add() {}\npub fn idle() {}\n#[cfg(test)]\nmod tests {\n    use super::*;\n    #[test]\n    fn adds() { add(); }\n}\n",
    "tests/api.rs": "use calc::sums::add;\n#[test]\nfn adds() { add(); }\n",
    "m/pom.xml": "<project/>",
    "m/src/main/java/Job.java": "class Job { void run() {} }\n",
    "m/src/test/java/JobTest.java": javaTest("Job"),
    "g/build.gradle": "",
    "g/src/main/java/Task.java": "class Task { void run() {} }\n",
    "g/src/test/java/TaskTest.java": javaTest("Task"),
    "n/twice.mjs": "export function twice() {}\n",
    "n/twice.test.mjs": `import { it } from "node:test";\n${caseOf('{ twice } from "./twice.mjs"', "twice()")}`,
  });
  const commands = async (symbol) => (await impact(symbol)).commands.sort();
  expect(await commands("add")).toEqual(["cargo test -- sums::", "cargo test --test api"]);
  expect(await commands("idle")).toEqual([]);
  expect(await commands("Job.run")).toEqual([
    "(cd m && mvn test -Dsurefire.failIfNoSpecifiedTests=false -Dtest=JobTest)",
  ]);
  expect(await commands("Task.run")).toEqual(["(cd g && gradle :test --tests TaskTest)"]);
  expect(await commands("twice")).toEqual(["node --test n/twice.test.mjs"]);
});

test("a command keeps the options of the project's script, and runs all of a Go suite", async () => {
  const commandFor = async (script) => {
    const { impact } = asking({
      "package.json": JSON.stringify({ scripts: { test: script } }),
      "a.js": "export function a() {}\n",
      "a.test.js": caseOf('{ a } from "./a.js"', "a()"),
    });
    return (await impact("a")).commands[0];
  };
  expect(
    await commandFor("eslint -c x.js && node --experimental-vm-modules node_modules/jest/bin/jest.js -c unit.json"),
  ).toBe("NODE_OPTIONS=--experimental-vm-modules npx jest --runTestsByPath -c unit.json a.test.js");
  expect(await commandFor("node --import tsx --test")).toBe("node --test --import tsx a.test.js");
  const { impact } = asking({
    "go.mod": "module example.com/m\n",
    "m.go": "package m\n\nfunc Save() {}\n",
    "save_test.go": "package m\n\nfunc TestOther(t *testing.T) {}\nfunc (s *Suite) TestSave() { Save() }\n",
    "load_test.go": "package m\n\nfunc TestLoad(t *testing.T) {}\n",
  });
  expect((await impact("Save")).commands).toEqual(["go test ."]);
});

test.each([
  ["integration", "-tags=integration "],
  ["(slow || e2e) && linux && go1.21 && !short", "-tags=e2e,slow "],
  ["!(js || purego) && (arm64 || amd64.v3)", ""],
])("a Go test with the constraint %s gets the tags that it needs", async (constraint, flag) => {
  const { impact } = asking({
    "go.mod": "module example.com/m\n",
    "m.go": "package m\n\nfunc Save() {}\n",
    "save_test.go": `//go:build ${constraint}\r\n\r\npackage m\r\n\r\nfunc TestSave(t *testing.T) { Save() }\r\n`,
  });
  expect((await impact("Save")).commands).toEqual([`go test ${flag}.`]);
});

test("Python: overrides of a generic base and of a caught error, and code behind the main guard", async () => {
  const { tests } = asking({
    "kinds.py": `class Kind(Generic[T]):
    def check(self):
        return self.convert()

    def convert(self):
        pass

class Text(Kind[str]):
    def convert(self):
        pass

class Failure(Exception):
    def show(self):
        pass

class Misuse(Failure):
    def show(self):
        pass

def attempt(work):
    try:
        work()
    except Failure as error:
        error.show()

def start():
    pass

if __name__ == "__main__":
    start()
`,
    "test_text.py": "from kinds import Text\n\ndef test_text():\n    Text().check()\n",
    "test_misuse.py": "from kinds import Misuse, attempt\n\ndef test_misuse():\n    attempt(Misuse)\n",
    "test_run.py": "import subprocess\n\ndef test_run():\n    subprocess.run(COMMAND)\n",
  });
  expect(await tests("Text.convert")).toEqual(["test_text.py"]);
  expect(await tests("Misuse.show")).toEqual(["test_misuse.py"]);
  expect(await tests("start")).toEqual(["test_run.py"]);
});

test("a factory runs on import, but what it returns runs only for the constant's users", async () => {
  const { tests } = asking({
    "parse.ts": `function decode() {}
function makeParser() {
  return (text) => decode(text);
}
export const parse = makeParser();
export function other() {}
`,
    "parse.test.ts": caseOf('{ parse } from "./parse"', 'parse("")'),
    "other.test.ts": caseOf('{ other } from "./parse"', "other()"),
  });
  expect(await tests("decode")).toEqual(["parse.test.ts"]);
  expect(await tests("makeParser")).toEqual(["other.test.ts", "parse.test.ts"]);
});

test("a test is known by the cases that it defines, wherever they stand", async () => {
  const { tests } = asking({
    "sum.js": "export function sum() {}\n",
    "__tests__/modes.js":
      'import { sum } from "../sum.js";\nfunction run(mode) {\n  it(mode, () => sum());\n}\nrun("a");\n',
    "test/plain.js": 'import assert from "node:assert";\nimport { sum } from "../sum.js";\nassert.ok(sum());\n',
    "test/helper.js": 'import { sum } from "../sum.js";\nexport const shared = () => it("sums", () => sum());\n',
    "test/user.js": 'import { shared } from "./helper.js";\ndescribe("all", () => shared());\n',
  });
  expect(await tests("sum")).toEqual(["__tests__/modes.js", "test/plain.js", "test/user.js"]);
});

test("TypeScript: a function in an object runs for those who take it", async () => {
  const { tests } = asking({
    "chain.ts": `interface Chain { trim(): void; pad(): void }
function trimmed() {}
function padded() {}
function visited() {}
function signed() {}
function verified() {}
function trapped() {}
export function chain(): Chain {
  return { trim() { trimmed(); }, pad() { padded(); } };
}
export function plugin() {
  return { transform() { visited(); } };
}
export const token = { sign: signed, verify: verified };
const traps = {};
traps.ownKeys = function () { trapped(); };
export const wrap = (target) => new Proxy(target, traps);
`,
    "trim.test.ts": caseOf('{ chain, token } from "./chain"', "chain().trim(); token.sign()"),
    "named.test.ts": caseOf('{ chain, token } from "./chain"', 'chain()["pad"](); Object.values(token)'),
    "library.test.ts": caseOf('{ plugin, wrap } from "./chain"', "build(plugin(), wrap({}))"),
  });
  expect(await tests("trimmed")).toEqual(["trim.test.ts"]);
  expect(await tests("padded")).toEqual(["named.test.ts"]);
  expect(await tests("signed")).toEqual(["named.test.ts", "trim.test.ts"]);
  expect(await tests("verified")).toEqual(["named.test.ts"]);
  expect(await tests("visited")).toEqual(["library.test.ts"]);
  expect(await tests("trapped")).toEqual(["library.test.ts"]);
});

test("TypeScript: a module that is enumerated behind barrels, and one that is imported for its types", async () => {
  const { tests } = asking({
    "de.ts": "export default function german() {}\n",
    "locales.ts": 'export { default as de } from "./de";\n',
    "index.ts": 'export * as locales from "./locales";\n',
    "boot.ts": "export interface Options {}\nfunction boot() {}\nboot();\n",
    "all.test.ts": caseOf('* as lib from "./index"', "for (const each of Object.values(lib.locales)) each()"),
    "types.test.ts": caseOf('type {\n  Options,\n} from "./boot"', "const options: Options = {}"),
    "boot.test.ts": caseOf('"./boot"', "ready()"),
  });
  expect(await tests("german")).toEqual(["all.test.ts"]);
  expect(await tests("boot")).toEqual(["boot.test.ts"]);
});

test("Python: what an import does not run", async () => {
  const { tests } = asking({
    "heavy.py": "def warm():\n    pass\n\nwarm()\n",
    "base.py": `from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from heavy import warm

class Base:
    def __init_subclass__(cls):
        pass

def date():
    from heavy import warm

def demo():
    pass

if __name__ == "__main__":
    text = """
not indented
"""
    result = demo()
`,
    "test_import.py": "import base\nfrom datetime import date\n\ndef test_import():\n    date(1, 1, 1)\n",
    "test_date.py": "from base import date\n\ndef test_date():\n    date()\n",
    "test_sub.py": "from base import Base\n\nclass Sub(Base):\n    pass\n",
  });
  expect(await tests("warm")).toEqual(["test_date.py"]);
  expect(await tests("base.py:10")).toEqual(["test_date.py"]);
  expect(await tests("__init_subclass__")).toEqual(["test_sub.py"]);
  expect(await tests("demo")).toEqual([]);
});

test("a base's method counts only for the subclasses that keep it or call it", async () => {
  const testOf = (name) => `from stores import ${name}\n\ndef test_it():\n    ${name}().flush_all()\n`;
  const { tests } = asking({
    "stores.py": `class Store:
    def flush_all(self):
        self.save()

    def save(self):
        pass

class Plain(Store):
    pass

class Own(Store):
    def save(self):
        pass

class Logged(Store):
    def save(self):
        super().save()
`,
    "test_plain.py": testOf("Plain"),
    "test_own.py": testOf("Own"),
    "test_logged.py": testOf("Logged"),
  });
  expect(await tests("Store.save")).toEqual(["test_logged.py", "test_plain.py"]);
});

test("Python: templates, Django's modules, scripts in strings and long lists of fixtures", async () => {
  const others = Array.from({ length: 30 }, (_, index) => `fixture_${index}`).join(", ");
  const { tests } = asking({
    "blog/__init__.py": "",
    "blog/posts.py": `class Post:
    def summary(self):
        pass

    def save(self):
        pass

def connect():
    pass

def greet():
    pass
`,
    "blog/post.html": "<p>{{ post.summary }}</p>\n",
    "blog/views.py": "def home(request):\n    pass\n",
    "blog/urls.py": 'from django.urls import path\nfrom . import views\n\nurlpatterns = [path("", views.home)]\n',
    "conftest.py": "import pytest\nfrom blog.posts import connect\n\n@pytest.fixture\ndef db():\n    connect()\n",
    "test_post.py": `from blog.posts import Post\n\ndef test_post(${others}, db):\n    Post().save()\n`,
    "test_script.py": 'import subprocess\n\ndef test_script():\n    run("from blog import posts; posts.greet()")\n',
  });
  expect(await tests("summary")).toEqual(["test_post.py"]);
  expect(await tests("connect")).toEqual(["test_post.py"]);
  expect(await tests("greet")).toEqual(["test_script.py"]);
  expect(await tests("home")).toEqual(["test_post.py", "test_script.py"]);
});

test("Go: through an embedded struct, generated code and a table with a field named like a package", async () => {
  const { tests } = asking({
    "go.mod": "module example.com/m\n",
    "tree/tree.go": `package tree

type Node interface { Mark(); Label() string }
type base struct{}
type Leaf struct{ base }

func (*base) Mark()        {}
func (Leaf) Label() string { return "" }
func Walk(n Node)          { n.Mark() }
func Grow()                {}
`,
    "tree/tree_test.go": "package tree\n\nfunc TestWalk(t *testing.T) { Walk(&Leaf{}) }\n",
    "table/table_test.go": `package table

import "example.com/m/tree"

func TestTable(t *testing.T) {
	for range []struct{ tree string }{} { tree.Walk(nil) }
}
`,
    "stub/stub.go": `// Code generated by stubs. DO NOT EDIT.

package stub

import (
	"example.com/m/tree"
)

func Call() { tree.Grow() }
`,
    "stub/stub_test.go": "package stub\n\nfunc TestCall(t *testing.T) { Call() }\n",
  });
  expect(await tests("base.Mark")).toEqual(["tree/tree_test.go"]);
  expect(await tests("Walk")).toEqual(["table/table_test.go", "tree/tree_test.go"]);
  expect(await tests("Grow")).toContain("stub/stub_test.go");
});

test("a helper in a test file leads on to the other files that use it", async () => {
  const { tests } = asking({
    "go.mod": "module example.com/m\n",
    "m.go": "package m\n\nfunc Save() {}\n",
    "a_test.go": "package m\n\nfunc TestA(t *testing.T) { Save() }\nfunc prepare() { Save() }\n",
    "b_test.go": "package m\n\nfunc TestB(t *testing.T) { prepare() }\n",
  });
  expect(await tests("Save")).toEqual(["a_test.go", "b_test.go"]);
});

test("Go: a method with a project's type fits no library's interface, and a member is no function", async () => {
  const { tests } = asking({
    "go.mod": "module example.com/m\n",
    "m.go": `package m

type Node struct{}
type Block struct{}

func (Block) Open(n Node) {}
func (Block) Close() error { return nil }
func Equal() {}
`,
    "m_test.go": "package m\n\nfunc TestBlock(t *testing.T) { use(Block{}); cases[0].Equal() }\n",
  });
  expect(await tests("Block.Close")).toEqual(["m_test.go"]);
  expect(await tests("Block.Open")).toEqual([]);
  expect(await tests("Equal")).toEqual([]);
});
