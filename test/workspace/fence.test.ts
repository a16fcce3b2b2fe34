import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { FileReader } from "../../src/workspace/file-reader.js";
import { Workspace } from "../../src/workspace/workspace.js";
import { project, scratchFolder, useUserSettings, writeFiles } from "../support/project.js";

function fenced(files = {}) {
  const outside = scratchFolder();
  writeFiles(outside, { "a.ts": "secret" });
  const { root } = project({ "src/a.ts": "inside", ...files });
  const read = (given) => new Workspace([root]).snapshot().read(given);
  return { root, outside, read };
}

test("reads by a relative path, an absolute one, and through a link to the root", () => {
  const { root, outside, read } = fenced();
  symlinkSync(root, path.join(outside, "link"));
  for (const given of ["src/a.ts", "./src/../src/a.ts", `${root}/src/a.ts`, `${outside}/link/src/a.ts`]) {
    expect(read(given)).toMatchObject({ path: "src/a.ts", text: "inside" });
  }
  expect(new Workspace([`${outside}/link`]).snapshot().read("src/a.ts").path).toBe("src/a.ts");
});

test("refuses every way out, in the same words whether or not the target exists", () => {
  const { root, outside, read } = fenced();
  symlinkSync(outside, path.join(root, "folder"));
  symlinkSync(path.join(outside, "a.ts"), path.join(root, "file.ts"));
  const ways = [`../${path.basename(outside)}/a.ts`, `${outside}/a.ts`, `${root}-twin/a.ts`];
  for (const given of [...ways, "folder/a.ts", "folder/absent.ts", "file.ts"]) {
    expect(() => read(given)).toThrow(`${given} leads outside the workspace`);
  }
});

test("refuses a link that is swapped in after the path was checked", () => {
  const { root, outside } = fenced();
  const { fence } = new Workspace([root]);
  const checked = fence.locate("src/a.ts");
  rmSync(path.join(root, "src"), { recursive: true });
  symlinkSync(outside, path.join(root, "src"));
  expect(() => new FileReader(fence, 100).read(checked)).toThrow("outside the workspace");
});

test("the user's roots setting widens the fence", () => {
  const { outside, read } = fenced();
  useUserSettings({ roots: [outside] });
  expect(read(`${outside}/a.ts`)).toMatchObject({ path: `${outside}/a.ts`, text: "secret" });
});

test("each refusal names its cause and the fix", () => {
  const { root, read } = fenced({
    ".sightline.json": '{ "limits": { "fileBytes": 500 } }',
    "big.ts": "x".repeat(501),
    "blob.ts": Buffer.alloc(100),
  });
  symlinkSync("gone.ts", path.join(root, "dangling.ts"));
  execFileSync("mkfifo", [path.join(root, "pipe.ts")]);
  expect(() => read("src/b.ts")).toThrow("src/b.ts does not exist. Did you mean src/a.ts?");
  expect(() => read("dangling.ts")).toThrow("is a link that leads nowhere");
  expect(() => read("src")).toThrow("src is a folder");
  expect(() => read("pipe.ts")).toThrow("not a regular file");
  expect(() => read("blob.ts")).toThrow("blob.ts is binary");
  expect(() => read("big.ts")).toThrow(/501 bytes, over the limit of 500.*limits\.fileBytes/);
});

test.each([
  ["CRLF", Buffer.from("é\r\nb\r\n")],
  ["CR", Buffer.from("é\rb\r")],
  ["a UTF-8 BOM", Buffer.from("\ufeffé\nb\n")],
  ["UTF-16LE", Buffer.from("\ufeffé\r\nb\r\n", "utf16le")],
  ["UTF-16BE", Buffer.from("\ufeffé\nb\n", "utf16le").swap16()],
])("a file saved with %s has the clean file's text", (_, bytes) => {
  expect(fenced({ "saved.ts": bytes }).read("saved.ts").text).toBe("é\nb\n");
});

test("a snapshot keeps the text that it first read, and the next one sees the edit", () => {
  const { root, write } = project({ "a.ts": "one" });
  const workspace = new Workspace([root]);
  const snapshot = workspace.snapshot();
  snapshot.read("a.ts");
  write({ "a.ts": "two" });
  expect(snapshot.read(`${root}/a.ts`).text).toBe("one");
  expect(workspace.snapshot().read("a.ts").text).toBe("two");
});
