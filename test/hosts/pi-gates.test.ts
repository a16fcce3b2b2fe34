import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { givePatience } from "../support/gates.js";
import { startPi, testWithPi } from "../support/pi.js";
import { project, writeFiles } from "../support/project.js";

const CLOCK = `function start(clock) {
  clock.reset("start");
  setTimeout(() => {
    clock.tick("first");
  }, 10);
}

function stop(clock) {
  clock.halt("stop");
}
`;
const edit = (path, oldText, newText) => ["edit", { path, edits: [{ oldText, newText }] }];

function piIn(files) {
  givePatience();
  const { root } = project(files);
  return { pi: startPi(root), root, textOf: (name) => readFileSync(`${root}/${name}`, "utf8") };
}

testWithPi("no write or edit, alone or building on another, leaves a broken file", async () => {
  const { pi, root, textOf } = piIn({ "a.ts": CLOCK, ".sightline.json": '{ "gates": { "edit": "off" } }' });
  const [overwrite, create, loose, missing] = await pi.turns([
    ["write", { path: "@a.ts", content: "function f() {\n" }],
    ["write", { path: "new/b.ts", content: "f(" }],
    // pi matches this by straightening its quotes.
    edit("a.ts", "clock.halt(“stop”);", 'clock.halt("stop";'),
    edit("a.ts", "absent", "("),
  ]);
  expect(overwrite).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^a.ts was not changed.*'}' expected/s),
  });
  expect([create.isError, existsSync(`${root}/new`)]).toEqual([true, false]);
  expect(loose.text).toContain("9:20 ')' expected");
  expect(missing.text).toMatch(/^Could not find the exact text/);
  expect(textOf("a.ts")).toBe(CLOCK);

  const [first, second, created, onCreated] = await pi.turns([
    edit("a.ts", 'clock.halt("stop");', "clock.pause(1);"),
    edit("a.ts", "clock.pause(", "clock.pause(2);"),
    ["write", { path: "c.ts", content: "go(1);\n" }],
    edit("c.ts", "1)", "1"),
  ]);
  expect([first, second, created, onCreated].map(({ isError }) => isError)).toEqual([false, true, false, true]);
  expect(second.text).toContain("edits[0].oldText matched only the start of line 9 and left its tail behind: 1);");
  expect([textOf("a.ts"), textOf("c.ts")]).toEqual([CLOCK.replace('halt("stop")', "pause(1)"), "go(1);\n"]);
});

testWithPi("a read lets an edit pass, and an outline or a search does not", async () => {
  const { pi, textOf } = piIn({
    "a.ts": CLOCK,
    "b.ts": CLOCK.replaceAll("clock", "timer"),
    "c.txt": "one\ntwo\nthree\n",
  });
  const paused = async (call) => (await pi.turns([call]))[0].text.startsWith("Send the same edit again");
  const looks = await pi.turns([
    ["module_report", { path: "a.ts", view: "full" }],
    ["text_search", { pattern: "halt" }],
    ["read_enclosing", { path: "a.ts", line: 4 }],
    ["read", { path: "c.txt", offset: 2, limit: 1 }],
    ["bash", { command: "sed -n 8,10p b.ts; false" }],
  ]);
  expect(looks.map(({ isError }) => isError)).toEqual([false, false, false, false, true]);
  expect(await paused(edit("a.ts", '"first"', '"second"'))).toBe(false);
  expect(await paused(edit("b.ts", "halt", "end"))).toBe(false);
  expect(await paused(edit("c.txt", "two", "2"))).toBe(false);
  expect(await paused(edit("c.txt", "three", "3"))).toBe(true);
  expect(await paused(edit("a.ts", "halt", "end"))).toBe(true);
  expect(textOf("a.ts")).toBe(CLOCK.replace("first", "second"));
  expect(await paused(edit("a.ts", "halt", "end"))).toBe(false);

  await pi.send({ type: "new_session" });
  expect(await paused(edit("a.ts", '"second"', '"third"'))).toBe(true);
});

testWithPi("a note joins pi's own result, and broken settings turn no gate off", async () => {
  const { pi, root } = piIn({ ".sightline.json": '{ "gates": { "syntax": "warn" } }' });
  const warned = await pi.call("write", { path: "a.ts", content: "f(1;\n" });
  expect(warned.text).toMatch(/^Successfully wrote.*\na.ts has 1 new syntax error/);
  writeFiles(root, { ".sightline.json": "{" });
  expect((await pi.call("write", { path: "b.ts", content: "f(" })).isError).toBe(true);
  expect((await pi.call("write", { path: "b.ts", content: "f();" })).text).toContain(".sightline.json");
});

testWithPi("compaction makes pi forget what was read", async () => {
  givePatience();
  const { root } = project({
    "a.txt": "one\ntwo\n",
    "long.txt": `${"word ".repeat(20)}\n`.repeat(480),
    "summarise.js": `export default (pi) => pi.on("session_before_compact", ({ preparation }) =>
      ({ compaction: { ...preparation, summary: "Nothing happened." } }));`,
  });
  const pi = startPi(root, ["-e", `${root}/summarise.js`]);
  for (const path of ["a.txt", "long.txt", "long.txt", "long.txt"]) await pi.call("read", { path });
  expect((await pi.call(...edit("a.txt", "one", "1"))).isError).toBe(false);
  expect((await pi.send({ type: "compact" })).at(-1)).toMatchObject({ success: true });
  expect((await pi.call(...edit("a.txt", "two", "2"))).text).toMatch(/^Send the same edit again/);
});
