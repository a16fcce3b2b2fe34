import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { Engine } from "../../src/engine/engine.js";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "../support/project.js";

const parserProcesses = () =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, parent, ...args]) => Number(parent) === process.pid && args.join().includes("parser-server"))
    .map(([pid]) => Number(pid));

test("the library leaves its host's V8 flags alone, and lets the host end without being disposed", () => {
  const { root } = project({ "a.py": "def work(): pass\n" });
  const script = `
    import { cachedDataVersionTag } from "node:v8";
    import { Sightline } from ${JSON.stringify(pathToFileURL(packagePath("dist/hosts/library.js")))};
    const before = cachedDataVersionTag();
    const { result } = await new Sightline({ roots: ["."] }).call("read_symbol", { path: "a.py", symbol: "work" });
    console.log(result.body, cachedDataVersionTag() === before);`;
  // The tag is a hash of V8's flags.
  const args = ["--no-wasm-dynamic-tiering", "--input-type=module", "-e", script];
  expect(execFileSync(process.execPath, args, { cwd: root, encoding: "utf8" })).toBe("def work(): pass true\n");
});

test("a parser process that is killed fails the job under way, starts again, and ends with its engine", async () => {
  const engine = new Engine({ roots: [project({}).root], isEmbedded: true });
  onTestFinished(() => engine.dispose());
  const errorsIn = (text) => engine.syntax.pool.run("parseErrors", engine.languages.named("javascript"), text);
  const interrupted = errorsIn("a();\n".repeat(200_000));
  process.kill(parserProcesses()[0], "SIGKILL");
  expect(await interrupted).toMatchObject({ ok: false, reason: expect.stringContaining("the parser process") });
  expect(await errorsIn("a(;")).toMatchObject({ ok: true, value: [expect.anything()] });
  await engine.dispose();
  expect(parserProcesses()).toEqual([]);
});
