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
