import { expect, test } from "vitest";
import { testWith } from "../support/programs.js";
import { project, useUserSettings } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const FORTRAN = `module shapes
contains
  !> Of a circle.
  function area(radius)
    real :: radius, area
    area = 3.14 * radius**2
  end function area
  subroutine show()
    print *, area(1.0)
  end subroutine show
end module shapes
`;

testWith("fortls")("a language with no grammar is read through its server", async () => {
  const workspace = project({ "shapes.f90": FORTRAN });
  useUserSettings({ trust: [workspace.root] });
  expect(await workspace.json("read_symbol", { path: "shapes.f90", symbol: "area" })).toMatchObject({
    status: "complete",
    handle: "shapes.area",
    language: "fortran",
    parentChain: ["shapes"],
    startLine: 4,
    endLine: 7,
    body: FORTRAN.split("\n").slice(2, 7).join("\n"),
    provenance: { range: "lsp", name: ["lsp"], server: "fortls" },
  });
  expect((await workspace.json("module_report", { path: "shapes.f90" })).symbols).toMatchObject(
    ["shapes", "shapes.area", "shapes.show"].map((handle) => ({ handle, provenance: { range: "lsp" } })),
  );
  workspace.write({ "shapes.f90": `\n\n${FORTRAN}` });
  expect(await workspace.json("read_enclosing", { path: "shapes.f90", line: 11 })).toMatchObject({
    handle: "shapes.show",
    startLine: 10,
    endLine: 12,
  });
});

testWith("docker-langserver")("twins among a server's symbols get handles that resolve", async () => {
  const workspace = project({ Dockerfile: "FROM node\nRUN npm ci \\\n  && npm test\n\n# Last.\nRUN echo done\n" });
  const { handle, body } = await workspace.json("read_enclosing", { path: "Dockerfile", line: 3 });
  expect([handle, body]).toEqual([expect.stringMatching(/^RUN~\w{4}$/), "RUN npm ci \\\n  && npm test"]);
  expect((await workspace.json("read_symbol", { path: "Dockerfile", symbol: handle })).body).toBe(body);
});

test("with no server either, the answer names the one to install", async () => {
  useUserSettings({ servers: { fortls: { command: ["no-such-server"] } } });
  const asked = project({ "shapes.f90": FORTRAN }).json("read_symbol", { path: "shapes.f90", symbol: "area" });
  await expect(asked).rejects.toThrow("fortls is not installed (pip install fortls)");
});

test("a server recovers what a parse error swallowed, and only then is one started", async () => {
  useQuickServer();
  const workspace = project({
    "a.ts":
      "export function good() {}\nexport class Broken {\n  one( {\n  two() { return [1, 2;\n}\nexport function swallowed(a: number) {\n  return a + good();\n}\n",
  });
  const read = (symbol) => workspace.json("read_symbol", { path: "a.ts", symbol });
  const cold = await read("good");
  expect(workspace.engine.servers.running()).toEqual([]);
  expect(await read("Broken.one")).toMatchObject({ startLine: 3, provenance: { range: "lsp" } });
  expect(await read("good")).toEqual(cold);
});

test("a server that stands in for a parse which overran does not hide the overrun", async () => {
  useQuickServer({ limits: { parseMs: 1 } });
  const workspace = project({ "store.ts": `function close() {}\n${"close();\n".repeat(5000)}` });
  expect(await workspace.json("module_report", { path: "store.ts", semantic: "wait" })).toMatchObject({
    status: "partial",
    notes: expect.arrayContaining([expect.stringContaining("limits.parseMs")]),
    symbols: [{ handle: "close", provenance: { range: "lsp" } }],
  });
});
