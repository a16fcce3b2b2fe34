// What differs on Windows and macOS, as far as any system can show it.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { canonicalPath, pathOfUri } from "../../src/workspace/paths.js";
import { programNames } from "../../src/workspace/programs.js";
import { shellWord } from "../../src/workspace/trust.js";
import { project, scratchFolder } from "../support/project.js";

test.each([
  ["file:///c%3A/My%20App/a.ts", "C:\\My App\\a.ts"],
  ["file:///C:/app/[id]/#1%.ts", "C:\\app\\[id]\\#1%.ts"],
  ["file:/d:/app/A.java", "D:\\app\\A.java"],
  ["file://server/share/a.ts", "\\\\server\\share\\a.ts"],
  ["file:///no/drive.ts", undefined],
  ["jdt://contents/a.jar/A.class", undefined],
])("on Windows %s is %s", (uri, file) => {
  expect(pathOfUri(uri, true)).toBe(file);
});

test("on Windows a program is found by its endings, and elsewhere by its name", () => {
  const env = { PATHEXT: ".EXE;.CMD;" };
  expect(programNames("gopls", "win32", env)).toEqual(["gopls.exe", "gopls.cmd"]);
  expect(programNames("server.Cmd", "win32", env)).toEqual(["server.Cmd"]);
  expect(programNames("gopls", "win32", {})).toContain("gopls.cmd");
  expect(programNames("gopls", "linux", env)).toEqual(["gopls"]);
});

test("a printed command quotes its folder for the system's shell", () => {
  expect(shellWord("C:\\My App", "win32")).toBe('"C:\\My App"');
  expect(shellWord("/me/it's $HOME", "darwin")).toBe("'/me/it'\\''s $HOME'");
});

test("a file that is gone keeps its spelling behind a link, as /tmp is one on macOS", () => {
  const [real, link] = [scratchFolder(), path.join(scratchFolder(), "tmp")];
  symlinkSync(real, link, "junction");
  expect(canonicalPath(path.join(link, "gone", "a.ts"))).toBe(path.join(real, "gone", "a.ts"));
});

test.each(["deny", "ignore"])("%s covers a name that is stored decomposed", async (setting) => {
  const workspace = project({
    ".sightline.json": JSON.stringify({ [setting]: ["caf\u00e9.txt"] }),
    "cafe\u0301.txt": "needle",
    "other.txt": "needle",
  });
  expect((await workspace.json("text_search", { pattern: "needle" })).total).toBe(1);
});
