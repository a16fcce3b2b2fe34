import { chmodSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { schemaProblem } from "../../src/model/schema.js";
import { packageJson, packagePath } from "../../src/workspace/package.js";
import { SERVER_SCHEMA } from "../../src/workspace/server-schema.js";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";

const launch = ({ engine, root }, file) => engine.servers.launchFor(path.join(root, file), engine.workspace.snapshot());

/** Makes PATH one folder with these programs, which are only ever looked for. */
function usePath(folder, ...programs) {
  writeFiles(folder, Object.fromEntries(programs.map((name) => [name, ""])));
  for (const name of programs) chmodSync(path.join(folder, name), 0o755);
  vi.stubEnv("PATH", folder);
  onTestFinished(() => vi.unstubAllEnvs());
}

test.each(readdirSync(packagePath("servers")))(
  "%s fits the schema, and is bundled or says how to install it",
  (name) => {
    const server = packageJson("servers", name);
    expect(schemaProblem(SERVER_SCHEMA, server)).toBeUndefined();
    expect(server.install ?? server.command[1]).toMatch(server.install ? /\w/ : /^\{package:/);
  },
);

test.each([
  ['{ "devDependencies": { "typescript": "^5.7.0" } }', "typescript-language-server"],
  ['{ "devDependencies": { "typescript": "^7.0.1" } }', "typescript-native"],
  ['{ "devDependencies": { "@typescript/native-preview": "latest" } }', "typescript-native"],
])("%s is served by %s", (manifest, id) => {
  expect(launch(project({ "package.json": manifest }), "a.ts").value.server.id).toBe(id);
});

test("a missing server gives its install command, and an unknown file says so", () => {
  usePath(scratchFolder());
  expect(launch(project({}), "a.py").reason).toBe("pyright is not installed (npm install -g pyright)");
  expect(launch(project({}), "a.cob").reason).toBe("no language server is set up for .cob files");
});

test("the user's own server comes first, and an incomplete one is named", () => {
  usePath(scratchFolder(), "pylsp", "pyright-langserver");
  useUserSettings({ servers: { pylsp: { command: ["pylsp"], files: { ".py": "python" } } } });
  expect(launch(project({}), "a.py").value.server.id).toBe("pylsp");
  useUserSettings({ servers: { pylsp: { command: ["pylsp"] } } });
  expect(() => launch(project({}), "a.py")).toThrow("servers.pylsp is not a built-in server");
});

test("ty stands in for a missing pyright, unless the user has named pyright's command", () => {
  usePath(scratchFolder(), "ty");
  expect(launch(project({}), "a.py").value.server.id).toBe("ty");
  useUserSettings({ servers: { pyright: { command: ["my-pyright"] } } });
  expect(launch(project({}), "a.py").reason).toContain("pyright is not installed");
});

test("a folder or a plain file on PATH does not hide the program behind it", () => {
  const [first, second, third] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeFiles(first, { "pyright-langserver/readme": "" });
  writeFiles(second, { "pyright-langserver": "" });
  usePath(third, "pyright-langserver");
  vi.stubEnv("PATH", [first, second, third].join(path.delimiter));
  expect(launch(project({}), "a.py").value.command[0]).toBe(path.join(third, "pyright-langserver"));
});

test.each([
  ["shop/Cart/Cart.cs", "shop"],
  ["loose/Tool.cs", "."],
  ["absent/New.cs", "."],
])("by a marker with a wildcard, the server of %s starts in %s", (file, root) => {
  usePath(scratchFolder(), "csharp-ls");
  const workspace = project({ "shop/Shop.sln": "", "shop/Cart/Cart.cs": "", "loose/Shop.sln.bak": "" });
  useUserSettings({ trust: [workspace.root] });
  expect(launch(workspace, file).value.root).toBe(path.join(workspace.root, root));
});

test("a project cannot name a server", () => {
  expect(() => project({ ".sightline.json": '{ "servers": {} }' }).engine).toThrow('unknown key "servers"');
});

test("a project's own programs are used only once it is trusted", () => {
  const [before, after] = [project({}), project({})];
  useUserSettings({ trust: [after.root] });
  usePath(`${before.root}/node_modules/.bin`, "pyright-langserver");
  expect(launch(before, "a.py").reason).toContain("not installed");
  usePath(`${after.root}/node_modules/.bin`, "pyright-langserver");
  expect(launch(after, "a.py").value.command[0]).toBe(`${after.root}/node_modules/.bin/pyright-langserver`);
});

test.each([
  ["a.zig", {}, "zls runs build.zig, so it needs"],
  ["crate/a.rs", { "crate/Cargo.toml": "" }, "rust-analyzer runs the project's build scripts"],
])("a server for %s that could run the project's code waits for trust", (file, files, reason) => {
  usePath(scratchFolder(), "zls", "rust-analyzer");
  const [before, after] = [project(files), project(files)];
  useUserSettings({ trust: [after.root] });
  expect(launch(before, file).reason).toContain(reason);
  expect(launch(after, file).ok).toBe(true);
});

test("the manual says of each server whether it is tested, and whether it needs trust", () => {
  const paragraphs = readFileSync(packagePath("docs/language-servers.md"), "utf8").split("\n\n");
  for (const name of readdirSync(packagePath("servers"))) {
    const { tested = false, needsTrust } = packageJson("servers", name);
    const listing = paragraphs.find((each) => each.includes(`\`${path.basename(name, ".json")}\``));
    const said = [!listing.includes("never been tested"), !listing.includes("| Without trust |")];
    expect([name, ...said]).toEqual([name, tested, needsTrust !== undefined]);
  }
});
