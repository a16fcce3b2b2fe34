import { expect, test } from "vitest";
import { fixture } from "../support/fixture.js";
import { project } from "../support/project.js";

test("the handle and the read arguments of every hit lead to its line", async () => {
  const workspace = project(fixture("text-search"));
  const { hits, total } = await workspace.json("text_search", { pattern: "flush" });
  expect([hits.length, total]).toEqual([7, 7]);
  for (const { path, line, context, enclosing, readSlice, readEnclosing } of hits) {
    const lines = workspace.files[readSlice.path].split("\n");
    expect(lines[line - 1].trim()).toBe(context);
    expect(lines.splice(readSlice.offset - 1, readSlice.limit).join("\n")).toContain(context);
    expect((await workspace.json("read_enclosing", readEnclosing)).body).toContain(context);
    if (enclosing) expect((await workspace.json("read_symbol", { path, symbol: enclosing })).body).toContain(context);
  }
});

test("text is cut to the size limit and its offsets reach every hit once; JSON is not cut", async () => {
  const lines = Array.from({ length: 300 }, (_, at) => `needle ${at}`);
  const workspace = project({ "a.txt": lines.join("\n"), ".sightline.json": '{ "limits": { "resultBytes": 2000 } }' });
  const seen = [];
  for (let offset = 0; offset >= 0; ) {
    const text = await workspace.text("text_search", { pattern: "needle", limit: 5000, offset });
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(2000);
    seen.push(...text.match(/needle \d+/g));
    offset = Number(/limits\.resultBytes\): offset=(\d+)/.exec(text)?.[1] ?? -1);
  }
  expect(seen).toEqual(lines);
  expect((await workspace.json("text_search", { pattern: "needle", limit: 5000 })).hits).toHaveLength(300);
});

test("a hit far into a long line shows the match", async () => {
  const [hit] = (
    await project({ "a.js": `${"é;".repeat(50_000)}needle();` }).json("text_search", { pattern: "needle" })
  ).hits;
  expect(hit.context).toMatch(/^….{0,160}needle\(\);$/);
});

test("a call that runs out of time is partial, and a cancelled one rejects", async () => {
  const hurried = project({ "a.txt": "needle", ".sightline.json": '{ "limits": { "callMs": 1 } }' });
  expect(await hurried.json("text_search", { pattern: "needle" })).toEqual({
    status: "partial",
    notes: [expect.stringContaining("limits.callMs")],
    hits: [],
    total: 0,
  });
  const stop = new AbortController();
  const pending = project({ "a.txt": "needle" }).json("text_search", { pattern: "needle" }, { signal: stop.signal });
  stop.abort(new Error("never mind"));
  await expect(pending).rejects.toThrow("never mind");
});
