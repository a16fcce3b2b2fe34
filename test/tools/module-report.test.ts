import { readdirSync, readFileSync } from "node:fs";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { project } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";

const folder = packagePath("fixtures", "stale-callback");
const extension = Object.fromEntries(
  readdirSync(folder).map((name) => [name, readFileSync(`${folder}/${name}`, "utf8")]),
);
const WRAPPER = 'pi.on("turn_end")/handleTurnEnd.resetService';
const report = (workspace, args = {}) =>
  workspace.json("module_report", { path: "index.ts", semantic: "off", ...args });
const statesOf = ({ risks }) => risks.flatMap(({ hops }) => hops.map(({ state }) => state));

describe("the stale callback", () => {
  test("is found with no server, and its hops say that they are unchecked", async () => {
    const found = await report(project(extension), { focus: "stale ctx session timer" });
    expect(found).toMatchObject({
      status: "complete",
      recommendedReads: { 0: WRAPPER },
      recommendedCallbacks: { 0: WRAPPER },
    });
    expect(found.risks).toMatchObject([
      { severity: "warning", rule: "stale-value", line: 26, subject: { handle: WRAPPER, startLine: 24, endLine: 27 } },
    ]);
    expect(found.retention).toMatchObject([
      {
        from: WRAPPER,
        to: "setTimeout at turn.ts:11",
        reason: "runs in a detached timer after 240s",
        risk: "may outlive session",
      },
    ]);
    expect(found.risks[0].hops.map(({ path, line, state }) => `${path}:${line} ${state}`)).toEqual(
      ["index.ts:20", "turn.ts:22", "turn.ts:24", "turn.ts:12", "turn.ts:11"].map((place) => `${place} unchecked`),
    );
    expect(found.callbacks.find(({ handle }) => handle === WRAPPER)).toEqual({
      handle: WRAPPER,
      name: "resetService",
      kind: "object_property_callback",
      role: "callback",
      nodeKind: "arrow_function",
      language: "typescript",
      path: "index.ts",
      startLine: 24,
      endLine: 27,
      parentChain: ["default", 'pi.on("turn_end")'],
      signature: "()",
      flags: ["captures ctx.ui", "lifecycle", "detached timer", "may outlive session", "no error boundary"],
      captures: ["ctx.ui"],
      complexity: 1,
      fanOut: 2,
      read: { path: "index.ts", offset: 24, limit: 4 },
      provenance: { range: "tree-sitter", name: ["tree-sitter"] },
    });
  });

  test("says so when the server that it waited for gave no answer", async () => {
    useQuickServer({ limits: { serverWaitMs: 3000 } }, { ready: { when: "logged", matches: "never logged" } });
    const found = await report(project(extension), { semantic: "wait" });
    expect(statesOf(found)).toEqual(Array(5).fill("unchecked"));
    expect(found).toMatchObject({
      status: "partial",
      notes: expect.arrayContaining([expect.stringContaining("limits.serverWaitMs")]),
    });
  });

  test("is confirmed and named by the real server, which moves no handle or range", async () => {
    const workspace = project(extension);
    const cold = await report(workspace);
    const warm = await report(workspace, { semantic: "wait" });
    expect(statesOf(warm)).toEqual(Array(5).fill("confirmed"));
    const identity = ({ handle, startLine, endLine }) => ({ handle, startLine, endLine });
    expect(warm.callbacks.map(identity)).toEqual(cold.callbacks.map(identity));
    const byServer = { range: "tree-sitter", name: ["tree-sitter", "lsp"], server: "typescript-language-server" };
    expect(warm.callbacks).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ handle: WRAPPER, name: "handleTurnEnd.deps.resetService", provenance: byServer }),
        expect.objectContaining({ name: 'pi.on("turn_end") callback', provenance: byServer }),
      ]),
    );
    expect(statesOf(await report(workspace, { semantic: "if-ready" }))).toEqual(statesOf(warm));

    const serverless = project(extension);
    for (const { name, handle } of warm.callbacks) {
      expect(await serverless.json("read_symbol", { path: "index.ts", symbol: name })).toMatchObject({ handle });
    }
  });

  test("is confirmed where the timer's types are not installed", async () => {
    const tsconfig = '{ "compilerOptions": { "lib": ["es2022"], "module": "nodenext", "types": [] } }';
    const found = await report(project({ ...extension, "tsconfig.json": tsconfig }), { semantic: "wait" });
    expect(statesOf(found)).toEqual(Array(5).fill("confirmed"));
  });

  test("is found with every name changed", async () => {
    const rename = (text) =>
      text.replace(
        /\b(ctx|pi(?=[.:])|resetService|handleTurnEnd|scheduleIdleReset|reset|deps)\b/g,
        (name) => `x${[...name].reverse().join("")}`,
      );
    const renamed = { "index.ts": rename(extension["index.ts"]), "turn.ts": rename(extension["turn.ts"]) };
    expect((await report(project(renamed))).risks).toMatchObject([
      { message: expect.stringContaining("captures xxtc.ui"), hops: { 4: { path: "turn.ts", line: 11 } } },
    ]);
  });

  test("goes and comes back with edits to the other file", async () => {
    const workspace = project({ "index.ts": extension["index.ts"] });
    // A repeated call starts the watcher, on which later ones rely.
    for (let call = 0; call < 3; call++) {
      expect((await report(workspace)).risks).toEqual([]);
      await workspace.engine.workspace.watcher.drain();
    }
    workspace.write({ "turn.ts": extension["turn.ts"] });
    expect((await report(workspace)).risks).toHaveLength(1);
    workspace.write({
      "turn.ts": extension["turn.ts"].replace("    reset();", "try { reset(); } catch (e) { log(e); }"),
    });
    const fixed = await report(workspace);
    expect(fixed.risks).toEqual([]);
    expect(fixed.callbacks.find(({ handle }) => handle === WRAPPER).flags).toContain("guarded by try/catch");
  });

  test("shows in the diagnostics of the file that only holds the timer", async () => {
    const { findings } = await project(extension).json(
      "diagnostics",
      { paths: ["turn.ts"], sources: ["lifecycle"] },
      { oneShot: true },
    );
    expect(findings).toMatchObject([{ path: "index.ts", line: 26 }]);
  });
});

describe("a warm server", () => {
  const files = {
    "tsconfig.json": extension["tsconfig.json"],
    "bus.ts": `export class Bus {
  on(_name: string, run: () => void) { run(); }
  soon(run: () => void) { setTimeout(run, 1); }
}
export declare function resolve<T>(type: new () => T): T;
`,
    "index.ts": `import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Bus } from "./bus.js";
declare const services: Record<"bus", Bus>;
export function start(ctx: ExtensionContext) {
  services.bus.on("now", () => ctx.ui);
  services.bus.soon(() => ctx.cwd);
}
`,
  };

  test("drops a guess that is wrong, and finds the method that syntax cannot", async () => {
    const workspace = project(files);
    expect((await report(workspace)).risks).toMatchObject([{ line: 5 }]);
    expect((await report(workspace, { semantic: "wait" })).risks).toMatchObject([
      {
        line: 6,
        hops: [
          { step: "passed to soon", state: "confirmed" },
          { path: "bus.ts", line: 3, state: "confirmed" },
        ],
      },
    ]);
  });

  test("refutes a hop, which then supports no finding", async () => {
    const workspace = project({
      "tsconfig.json": "{}",
      "globals.ts": "function requestIdle(run: () => void) { run(); }\n",
      ".sightline.json": '{ "models": [{ "symbols": { "requestIdle": { "effect": "schedules" } } }] }',
      "index.ts": 'export default (pi: any) => pi.on("turn_end", (_: any, ctx: any) => requestIdle(() => ctx.ui));\n',
    });
    expect((await report(workspace)).risks).toHaveLength(1);
    const judged = await report(workspace, { semantic: "wait" });
    expect(judged.risks).toEqual([]);
    expect(judged.retention).toMatchObject([
      { risk: undefined, hops: [{ state: "refuted", reason: "it is requestIdle at globals.ts:1" }] },
    ]);
  });
});

describe("ranking and cost", () => {
  const handlers = Array.from(
    { length: 400 },
    (_, n) => `bus.on("event${n}", (input) => {\n  const value = parse(input);\n  return store(value, ${n});\n});\n`,
  );
  const crowded = {
    "index.ts": `import { lock } from "./billing.js";\n${handlers.join("")}// Evicts the walrus.\nbus.on("last", () => 1);\nbus.on("other", () => lock());\n`,
  };

  test.each([
    ["a name", { focus: "event399" }, 'bus.on("event399")'],
    ["a comment", { focus: "walrus eviction" }, 'bus.on("last")'],
    ["an import", { focus: "billing" }, 'bus.on("other")'],
    ["nearness", { nearLines: [803] }, 'bus.on("event200")'],
  ])("%s brings one of 400 callbacks to the top, and into the text", async (_, steering, handle) => {
    const workspace = project(crowded);
    expect((await report(workspace, steering)).recommendedReads[0]).toBe(handle);
    expect(await workspace.text("module_report", { path: "index.ts", semantic: "off", ...steering })).toContain(
      ` ${handle} event_handler`,
    );
  });

  test("text is cut to a budget and says so, while JSON is whole", async () => {
    const workspace = project(crowded);
    const text = (view) => workspace.text("module_report", { path: "index.ts", semantic: "off", view });
    expect(countTokens(await text("default"))).toBeLessThan(1000);
    expect(await text("default")).toMatch(/\d+ more callbacks: view=full/);
    expect(Buffer.byteLength(await text("full"))).toBeLessThanOrEqual(16 * 1024);
    expect((await report(workspace)).callbacks).toHaveLength(402);
  });

  test("a small array callback is listed only in the full view, or when it is async", async () => {
    const workspace = project({ "index.ts": "rows.map((row) => row.id);\nrows.forEach(async (row) => save(row));\n" });
    const handles = async (view) => (await report(workspace, { view })).callbacks.map(({ handle }) => handle);
    expect(await handles("default")).toEqual(["rows.forEach"]);
    expect(await handles("full")).toEqual(["rows.map", "rows.forEach"]);
  });
});

test("a focus finds a word in a body, also below letters whose lower case is longer", async () => {
  const source =
    'const city = "İzmir";\nexport function first() {\n  return 1;\n}\nfunction second() {\n  return zebra;\n}\n';
  const report = await project({ "a.ts": source }).json("module_report", {
    path: "a.ts",
    focus: "zebra",
    semantic: "off",
  });
  expect(report.recommendedReads).toEqual(["second"]);
});
