import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { BINARY, sightline, startSightline } from "../support/cli.js";
import { isOnPath, testWith } from "../support/programs.js";
import { project, scratchFolder } from "../support/project.js";

test.each([
  [[], "Usage: sightline"],
  [["reprot", "a.ts"], "Did you mean report?"],
  [["read", "a.ts"], "a.ts is a whole file"],
  [["report"], "missing required argument 'path'"],
  [["grep", "a", "--limit", "few"], "Give a whole number"],
  [["grep", "a", "--format", "sarif"], 'grep has no format "sarif"'],
  [["call", "text_search", "{pattern"], "The arguments are not JSON"],
  [["call", "nothing_like_it"], "There is no tool named nothing_like_it"],
  [["grep", "a", "--root", "absent"], "is not a folder"],
  [["mcp", "--tools", "nothing_like_it"], "There is no tool named nothing_like_it"],
])("%j is a usage error", async (args, said) => {
  const { code, stdout, stderr } = await sightline(args, { cwd: project({ ".git": "", "a.ts": "" }).root });
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(said);
});

test("a folder with no marker is refused", async () => {
  const { code, stderr } = await sightline(["grep", "a"], { cwd: scratchFolder() });
  expect(code).toBe(2);
  expect(stderr).toMatch(/is in no project.*--root/);
});

const SOURCES = {
  ".git": "",
  "src/a.ts": 'export function idle(bus) {\n  bus.on("stop", () => {\n    stop();\n  });\n}\n',
};
const HANDLER = '  bus.on("stop", () => {\n    stop();\n  });\n';

test("read takes a place or a symbol, from the working directory or from the root", async () => {
  const cwd = `${project(SOURCES).root}/src`;
  for (const args of [["a.ts:3"], ["src/a.ts:3:5"], ["a.ts", 'bus.on("stop")']]) {
    const { code, stdout } = await sightline(["read", ...args], { cwd });
    expect(code).toBe(0);
    expect(stdout).toMatch(/^src\/a\.ts:2-4 .*bus\.on\("stop"\)/);
    expect(stdout).toContain(HANDLER);
  }
  expect(await sightline(["read", "b.ts:3"], { cwd })).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining("does not exist"),
  });
});

test("call gives what a model gets, or the JSON; grep gives path:line", async () => {
  const workspace = project(SOURCES);
  const args = { pattern: "stop();" };
  const run = async (words, input?) => (await sightline([...words, "--root", workspace.root], { input })).stdout;
  expect(await run(["call", "text_search", "-"], JSON.stringify(args))).toBe(
    `${await workspace.text("text_search", args)}\n`,
  );
  expect(JSON.parse(await run(["--format", "json", "grep", "stop();"]))).toEqual(
    await workspace.json("text_search", args),
  );
  expect(await run(["grep", "stop();"])).toContain("\n  src/a.ts:3: stop();\n");
});

test("with no root named, an absolute path leads to its own project; with one, it does not", async () => {
  const [here, there] = [project({ ".git": "" }).root, project({ ".git": "", "a.txt": "text" }).root];
  expect((await sightline(["read", `${there}/a.txt:1`], { cwd: here })).stdout).toMatch(/^a\.txt:1 /);
  expect((await sightline(["read", `${there}/a.txt:1`, "--root", here])).stderr).toContain("outside the workspace");
  expect((await sightline(["grep", "text", "--root", here, "--root", there])).stdout).toContain(`${there}/a.txt:1`);
});

test("a marker in the home folder makes no project", async () => {
  const { root } = project({ ".git": "", "notes/a.txt": "a" });
  expect(await sightline(["grep", "a"], { cwd: `${root}/notes`, env: { HOME: root } })).toMatchObject({ code: 2 });
});

test("no escape sequence in a file or its name reaches the terminal, and JSON keeps the text", async () => {
  const line = "needle \x1b[2J\x9b1m\x07\u202e";
  const cwd = project({ ".git": "", "a\x1b[1m.txt": line }).root;
  const json = await sightline(["grep", "needle", "--format", "json"], { cwd });
  expect(JSON.parse(json.stdout).hits[0].context).toBe(line);
  const others = [["grep", "needle"], ["read", "a\x1b[1m.txt:1"], ["read", "\x1b[1m:1"], ["\x1b[1m"]];
  for (const { stdout, stderr } of [json, ...(await Promise.all(others.map((args) => sightline(args, { cwd }))))]) {
    expect(stdout + stderr).toContain("\\u001b[");
    expect((stdout + stderr).replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

testWith("script of util-linux", process.platform === "linux" && isOnPath("script"))(
  "a terminal gets colour, unless NO_COLOR is set",
  () => {
    const cwd = project({ ".git": "", "a.txt": "needle" }).root;
    const onTerminal = (NO_COLOR) => {
      const env = { PATH: process.env.PATH, TERM: "xterm", NO_COLOR, SIGHTLINE: BINARY, HOME: scratchFolder() };
      return execFileSync("script", ["-qec", '"$SIGHTLINE" grep needle', "/dev/null"], { cwd, env, encoding: "utf8" });
    };
    expect(onTerminal(undefined)).toContain("\x1b[");
    expect(onTerminal("1")).toBe("1 match in 1 file\r\na.txt\r\n a.txt:1: needle\r\n");
  },
);

test("a reader that stops early causes no error", async () => {
  const child = startSightline(["grep", "needle"], { cwd: project({ ".git": "", "a.txt": "needle" }).root });
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("too old a Node gets one line", async () => {
  const { root } = project({ "old.cjs": 'Object.defineProperty(process.versions, "node", { value: "18.20.0" });' });
  const { code, stderr } = await sightline(["--help"], { env: { NODE_OPTIONS: `--require ${root}/old.cjs` } });
  expect(code).toBe(1);
  expect(stderr).toMatch(/^sightline needs Node 20\.19 or 22\.12 or later.*\n$/);
});

test("search, trace and index answer from one stored index", async () => {
  const { root: cwd } = project({
    ".git": "",
    "cart.ts": "export function roundTotal(sum) {\n  return Math.round(sum);\n}\n",
    "shop.ts": 'import { roundTotal } from "./cart";\nexport function checkOut() {\n  return roundTotal(1);\n}\n',
  });
  const run = async (args) => {
    const { code, stdout } = await sightline(args, { cwd });
    expect(code).toBe(0);
    return stdout;
  };
  expect(await run(["index", "build"])).toContain("index ready: 2 files");
  expect(await run(["search", "total", "is", "rounded"])).toMatch(/^cart\.ts:1-3 roundTotal/);
  expect(await run(["search", "--exact", "checkOut"])).toMatch(/^shop\.ts:2-4 checkOut/);
  expect(await run(["trace", "roundTotal"])).toMatch(/checkOut.*shop\.ts:3|shop\.ts:3.*checkOut/);
  expect(await run(["trace", "checkOut", "-d", "callees", "--format", "mermaid"])).toMatch(/^flowchart.*roundTotal/s);
  await run(["index", "delete"]);
  expect(await run(["index", "status"])).not.toContain("index ready");
});
