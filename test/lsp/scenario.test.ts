// One scenario for every server that is marked as tested and knows references.
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { fixture, withoutMarkers } from "../support/fixture.js";
import { testWith } from "../support/programs.js";
import { project, useUserSettings } from "../support/project.js";

const ADDED = "added: ";
const SERVERS = [
  ["typescript-language-server", "typescript", test],
  ["typescript-native", "typescript", test],
  ["pyright", "python", testWith("pyright-langserver")],
  ["gopls", "go", testWith("gopls")],
  ["rust-analyzer", "rust", testWith("rust-analyzer", worksHere("rust-analyzer"))],
  ["clangd", "c", testWith("clangd")],
  ["bash-language-server", "bash", testWith("bash-language-server")],
  ["yaml-language-server", "yaml", testWith("yaml-language-server")],
  ["lua-language-server", "lua", testWith("lua-language-server")],
];

/** A rustup proxy may be on PATH with no server behind it. */
function worksHere(program) {
  return spawnSync(program, ["--version"]).status === 0;
}

function contentsOf(root) {
  const names = readdirSync(root, { recursive: true }).sort();
  return names.map((name) => [
    name,
    statSync(path.join(root, name)).isFile() && readFileSync(path.join(root, name), "utf8"),
  ]);
}

const placeOf = ({ path, line, column }) => `${path}:${line}:${column}`;

for (const [id, language, testIt] of SERVERS) {
  testIt(`${id}: cold references, definition, edits on disk, a rename preview and diagnostics`, async () => {
    const sections = Object.entries(fixture(`servers/${language}`));
    const workspace = project(Object.fromEntries(sections.filter(([title]) => !title.startsWith(ADDED))));
    useUserSettings({ servers: { [id]: { enabled: true } }, trust: id === "rust-analyzer" ? [workspace.root] : [] });
    const later = sections.filter(([title]) => title.startsWith(ADDED));
    const added = withoutMarkers(Object.fromEntries(later.map(([title, text]) => [title.slice(ADDED.length), text])));
    const { root, files, markers } = workspace;
    const { declaration, "use.shifted": shifted, "use.deleted": deleted } = markers;
    const name = /\w+/.exec(files[declaration.path].slice(declaration.offset))[0];
    const nav = (operation, { path, line }, more) =>
      workspace.json("lsp_navigation", { operation, path, line, symbol: name, ...more });
    const isImport = ({ context }) => /^(import|from) /.test(context);
    const expectReferences = async () => {
      const { status, hits, notes } = await nav("references", markers.declaration);
      expect(
        hits
          .filter((hit) => !isImport(hit))
          .map(placeOf)
          .sort(),
        notes.join(),
      ).toEqual(Object.values(markers).map(placeOf).sort());
      expect([status, ...new Set(hits.map(({ confidence }) => confidence))], notes.join()).toEqual([
        "complete",
        "confirmed",
      ]);
    };

    const untouched = contentsOf(root);
    await expectReferences();
    expect(workspace.engine.servers.running()).toMatchObject([{ id }]);
    const [definition] = (await nav("definition", shifted)).hits;
    expect(definition).toMatchObject({ path: declaration.path, line: declaration.line, confidence: "confirmed" });
    expect(definition.excerpt.text).toContain(name);
    expect(contentsOf(root)).toEqual(untouched);

    workspace.write({ ...added.files, [shifted.path]: `\ufeff\n\n${files[shifted.path]}`.replaceAll("\n", "\r\n") });
    for (const marker of Object.values(markers)) if (marker.path === shifted.path) marker.line += 2;
    if (deleted) rmSync(path.join(root, deleted.path));
    delete markers["use.deleted"];
    const { error, ...addedUses } = added.markers;
    Object.assign(markers, addedUses);
    const edited = contentsOf(root);
    await expectReferences();

    const rename = await nav("renamePreview", declaration, { newName: "Salute" });
    expect(rename, rename.notes.join()).toMatchObject({ status: "complete", left: [] });
    for (const { path, line } of Object.values(markers)) {
      const diff = rename.changes.find((change) => change.path === path)?.diff;
      const old = readFileSync(`${root}/${path}`, "utf8").split(/\r?\n/)[line - 1];
      expect(diff).toContain(`+${old.replace(name, "Salute")}`);
    }

    if (error) {
      const check = (file) => workspace.json("diagnostics", { paths: [file], sources: ["lsp"] });
      const { status, findings } = await check(error.path);
      expect([status, findings[0]]).toMatchObject([
        "complete",
        { path: error.path, line: error.line, severity: "error" },
      ]);
      const clean = await check(shifted.path);
      expect([clean.status, clean.findings.filter(({ severity }) => severity === "error")]).toEqual(["complete", []]);
    }
    await workspace.engine.dispose();
    expect(contentsOf(root)).toEqual(edited);
  });
}

testWith("clangd")(
  "uses that lead to a body which the server has only just read are not taken for namesakes",
  async () => {
    const user = (name) => `#include <stdlib.h>\n#include "lib.h"\nint ${name}(void) { return greet(); }\n`;
    const workspace = project({
      "lib.h": "int greet(void);\n",
      "lib.c": '#include "lib.h"\nint greet(void) { return 1; }\n',
      ...Object.fromEntries([..."abcxyz"].map((name) => [`${name}.c`, user(name)])),
    });
    const answer = await workspace.json("lsp_navigation", { operation: "references", path: "lib.h", symbol: "greet" });
    expect(answer).toMatchObject({ status: "complete", total: 8 });
  },
);

testWith("rust-analyzer", worksHere("rust-analyzer"))(
  "only trust lets a build script run, and an answer says so until then",
  async () => {
    const files = {
      "Cargo.toml": '[package]\nname = "app"\nversion = "0.1.0"\nedition = "2021"\n',
      "build.rs": 'fn main() { std::fs::write("ran", "").unwrap(); }\n',
      "src/lib.rs": "pub fn greet() {}\npub fn run() { greet(); }\n",
    };
    const [before, after] = [project(files), project(files)];
    useUserSettings({ trust: [after.root] });
    const args = { operation: "references", path: "src/lib.rs", symbol: "greet" };
    expect(await before.json("lsp_navigation", args)).toMatchObject({
      status: "partial",
      total: 2,
      notes: [expect.stringContaining('"trust" setting')],
    });
    expect(await after.json("lsp_navigation", args)).toMatchObject({ total: 2, notes: [] });
    expect([before, after].map(({ root }) => readdirSync(root).includes("ran"))).toEqual([false, true]);
  },
);
