import { expect, test, vi } from "vitest";
import { project } from "../support/project.js";

const FILES = {
  "tsconfig.json": "{}",
  "app/[id]/my page #1%.ts": `import { later } from "../../timer";\nconst face = "😀"; «use»later(() => face);\n`,
  "timer.ts":
    "\ufeff// one\u2028// line\r\nexport function «declared»later(work: () => void) {\r\n  setTimeout(() => work());\r\n}\r\n",
};

test("a session answers in our positions, whatever the file's name and encoding", async () => {
  const { engine, markers, root } = project(FILES);
  const snapshot = engine.workspace.snapshot();
  const [page, timer] = [snapshot.read(markers.use.path), snapshot.read("timer.ts")];
  const { value: session } = await engine.servers.session(page, { semantic: "wait", snapshot });
  expect(session.id).toBe("typescript-language-server");

  expect((await session.definition(page, markers.use)).value).toEqual([
    { absolute: `${root}/timer.ts`, start: { line: 2, column: 17 }, end: { line: 2, column: 22 } },
  ]);
  const { value: references } = await session.references(timer, markers.declared);
  expect(references).toHaveLength(3);
  expect(references).toContainEqual(
    expect.objectContaining({ absolute: page.absolute, start: { line: 2, column: markers.use.column } }),
  );
  expect((await session.hover(page, markers.use)).value).toContain("later(work: () => void): void");
  expect((await session.documentSymbols(timer)).value).toMatchObject([
    { name: "later", kind: "function", parent: undefined, selection: { start: { line: 2, column: 17 } } },
    { name: "setTimeout() callback", parent: 0, range: { start: { line: 3, column: 14 } } },
  ]);
});

test("if-ready never waits, and starts a server only when told to", async () => {
  const { engine } = project(FILES);
  const snapshot = engine.workspace.snapshot();
  const ask = (start) => engine.servers.session(snapshot.read("timer.ts"), { semantic: "if-ready", start, snapshot });
  expect(await ask(false)).toEqual({ ok: false, reason: "typescript-language-server is not running" });
  expect(engine.servers.running()).toEqual([]);
  expect(await ask(true)).toEqual({ ok: false, reason: "typescript-language-server is warming" });
  await vi.waitUntil(async () => (await ask(false)).ok, { timeout: 120_000 });
});
