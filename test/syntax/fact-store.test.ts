import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { project, scratchFolder } from "../support/project.js";

const CODE =
  "/** Holds the launch code. */\nexport function launchRocket(ctx) {\n  setTimeout(() => ctx.go(), 5);\n}\n";
let cache = "";

beforeEach(() => {
  cache = scratchFolder();
  vi.stubEnv("SIGHTLINE_CACHE_DIR", cache);
  onTestFinished(() => vi.unstubAllEnvs());
});

/** A new engine over a new folder. One that has no parsers can only answer from the store. */
async function factsOf(text, { name = "a.js", parses = true, models = [] } = {}) {
  const { engine } = project({ [name]: text, ".sightline.json": JSON.stringify({ models }) }, { sharesParsers: false });
  if (!parses) await engine.syntax.dispose();
  return engine.syntax.factsOf(engine.workspace.snapshot().read(name));
}

const weeks = () => readdirSync(path.join(cache, "facts")).map((week) => path.join(cache, "facts", week));
const entries = () => weeks().flatMap((week) => readdirSync(week).map((name) => path.join(week, name)));

test("another worktree gets the same facts without a parser, but not for another text, language or model", async () => {
  const parsed = await factsOf(CODE);
  expect(parsed.value.units.map(({ name }) => name)).toEqual(["launchRocket", "setTimeout"]);
  expect(await factsOf(CODE, { name: "moved/b.js", parses: false })).toEqual(parsed);
  const models = [{ languages: ["javascript"], symbols: { later: { effect: "schedules" } } }];
  for (const [text, options] of [[`${CODE}\n`], [CODE, { name: "a.ts" }], [CODE, { models }]]) {
    expect((await factsOf(text, { ...options, parses: false })).ok).toBe(false);
  }
});

test("another worktree builds its index without a parser", async () => {
  const [first, second] = [1, 2].map(() => project({ "a.js": `${CODE}launchRocket();\n` }, { sharesParsers: false }));
  await second.engine.syntax.dispose();
  const traced = await first.json("trace", { symbol: "launchRocket" });
  expect(traced).toMatchObject({ status: "complete", hits: [{ line: 5 }] });
  expect(await second.json("trace", { symbol: "launchRocket" })).toEqual(traced);
});

test("an entry shows none of the code, and a damaged one is made again", async () => {
  const parsed = await factsOf(CODE);
  const [entry] = entries();
  const bytes = readFileSync(entry);
  expect(bytes.toString("latin1")).not.toMatch(/launch/);
  for (const damaged of [bytes.subarray(0, 5), bytes.subarray(0, -1), bytes.with(40, ~bytes[40])]) {
    writeFileSync(entry, damaged);
    expect((await factsOf(CODE, { parses: false })).ok).toBe(false);
  }
  expect(await factsOf(CODE)).toEqual(parsed);
  expect(await factsOf(CODE, { parses: false })).toEqual(parsed);
});

test("an entry goes after a whole week without use", async () => {
  const passWeek = () => {
    for (const week of weeks()) renameSync(week, path.join(path.dirname(week), `${Number(path.basename(week)) - 1}`));
  };
  await Promise.all([factsOf(CODE), factsOf("const unused = 1;")]);
  for (const left of [2, 1]) {
    passWeek();
    expect((await factsOf(CODE, { parses: false })).ok).toBe(true);
    expect(entries()).toHaveLength(left);
  }
});

test("a cache that cannot be written costs nothing but time", async () => {
  writeFileSync(path.join(cache, "facts"), "");
  expect((await factsOf(CODE)).ok).toBe(true);
});
