import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Coverage } from "../../src/guard/ledger/coverage.js";
import { Ledger } from "../../src/guard/ledger/ledger.js";
import { cacheFolder } from "../../src/workspace/folders.js";
import { packagePath } from "../../src/workspace/package.js";
import { SourceFile } from "../../src/workspace/source-file.js";
import { project } from "../support/project.js";

const stored = (...names) => path.join(cacheFolder(), "gates", "v2", ...names);
const ledgerOf = (session, agent = undefined) => new Ledger({ host: "claude", session, agent });
const PASSAGE = { line: 1, text: "a" };

test("a ledger of format 1 is migrated whole, and its plain text is removed", () => {
  const old = path.join(cacheFolder(), "gates", "v1");
  cpSync(packagePath("fixtures", "ledger-v1"), old, { recursive: true });
  const ledger = ledgerOf("sample", "agent/1");
  expect(ledger.take("call-1")).toEqual({ entries: [{ kind: "told", topic: "body:total" }], note: "a note" });
  expect(ledger.about("/project/cart.ts")).toMatchObject([
    { kind: "seen", line: 3, lines: ledger.hasher.fingerprints("function total() {\n}") },
    { kind: "seen", lines: ledger.hasher.fingerprints("return 1;") },
    { kind: "told", topic: "pause:total" },
  ]);
  expect(ledger.take("call-1")).toBeUndefined();
  expect(existsSync(old)).toBe(false);
});

test("what release 0.1.0 noted still counts, and no text of it is left", () => {
  cpSync(packagePath("fixtures", "ledger-v1"), path.join(cacheFolder(), "gates", "v1"), { recursive: true });
  const [ledger, cart] = [ledgerOf("released"), "/project/cart.ts"];
  const file = new SourceFile("cart.ts", cart, "export function total(items) {\n  return items.length;\n}\nother();\n");
  const coverage = new Coverage(
    file,
    ledger.about(cart).filter(({ kind }) => kind === "seen"),
    ledger.hasher,
  );
  expect([1, 2, 3, 4].filter((line) => coverage.has(line))).toEqual([1, 2, 3]);
  expect([...ledger.toldAbout(cart)]).toEqual(["pause:other"]);
  const texts = readdirSync(stored(), { recursive: true })
    .filter((name) => statSync(stored(name)).isFile())
    .map((name) => readFileSync(stored(name), "utf8"));
  expect(texts.join()).toContain('"event":"pause"');
  expect(texts.join()).not.toContain("items");
  expect(ledger.take(`one ${cart}`).entries).toMatchObject([{ kind: "seen", line: 2 }, { topic: "body:total" }]);
});

test("ledgers are private to the user, and no id leads out of their folder", () => {
  const ledger = ledgerOf("../../out");
  ledger.see("/a.ts", PASSAGE);
  ledger.trace({ event: "pause" });
  const own = readdirSync(stored(), { recursive: true }).filter((name) => /out|trace|key/.test(name));
  expect(own.length).toBeGreaterThanOrEqual(4);
  expect(own.filter((name) => statSync(stored(name)).mode & 0o077)).toEqual([]);
});

test("a ledger expires a week after it was last written", () => {
  const [old, fresh] = [ledgerOf("old"), ledgerOf("fresh")];
  const eightDaysAgo = new Date(Date.now() - 8 * 24 * 3600 * 1000);
  for (const ledger of [old, fresh]) ledger.see("/a.ts", PASSAGE);
  for (const name of ["claude+old", "claude+fresh"]) utimesSync(stored(name), eightDaysAgo, eightDaysAgo);
  fresh.see("/a.ts", PASSAGE);
  fresh.removeExpired();
  expect([old.about("/a.ts").length, fresh.about("/a.ts").length]).toEqual([0, 2]);
});

test("a record that was left unfinished costs no other", () => {
  const ledger = ledgerOf("torn");
  ledger.see("/a.ts", PASSAGE);
  appendFileSync(stored("claude+torn", readdirSync(stored("claude+torn"))[0]), '\n{"path":"/a');
  ledger.see("/a.ts", PASSAGE);
  expect(ledger.about("/a.ts")).toHaveLength(2);
});

test("a file that was read through a link counts as read", () => {
  const { root } = project({ "a.ts": "a" });
  symlinkSync(`${root}/a.ts`, `${root}/link.ts`);
  ledgerOf("links").see(`${root}/link.ts`, PASSAGE);
  expect(ledgerOf("links").about(`${root}/a.ts`)).toMatchObject([{ kind: "seen", line: 1 }]);
});
