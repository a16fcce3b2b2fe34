import { expect, test } from "vitest";
import { agentIn } from "../support/gates.js";

const LANGUAGES = {
  ts: (header, call) => [`export function ${header} {\n  return 1;\n}\n`, `import { price } from "./lib";\n${call};\n`],
  py: (header, call) => [`def ${header}:\n    return 1\n`, `from lib import price\n${call}\n`],
};

test.each([
  ["passes", "ts", "price(item, rate)", "price(item, rate, tax = [1, 2])"],
  ["passes", "ts", "price(item: A<B, C>, rate)", "price(item: A<B, C>, rate = 1, tax?: () => void, ...more)"],
  ["passes", "ts", "price(item: Item, rate)", "price(thing: Item, rate): number"],
  ["passes", "py", "price(item, rate)", "price(thing, rate, *, tax=0, **more) -> int"],
  ["pauses", "py", "price(item, rate)", "price(item, factor)", "price(\n  1, rate=2)"],
  ["pauses", "py", "price(item, rate)", "price(item, *, rate)"],
  ["pauses", "ts", "price(item, rate)", "price(rate, item)"],
  ["pauses", "ts", "price(item, rate)", "price(item, tax = 0, rate)"],
  ["pauses", "ts", "price(item, rate)", "price(item, rate, then: () => void)"],
  ["pauses", "ts", "price(item, rate = 1)", "price(item, rate)"],
  ["pauses", "ts", "price(item: Item, rate)", "price(item: Thing, rate)"],
  ["pauses", "ts", "price(item, rate): number", "price(item, rate): string"],
])("it %s in %s for %s to %s", async (verdict, ending, before, after, call = "price(1, 2)") => {
  const [lib, user] = LANGUAGES[ending](before, call);
  const { read, edit } = agentIn({ [`lib.${ending}`]: lib, [`user.${ending}`]: user });
  read(`lib.${ending}`);
  expect((await edit(`lib.${ending}`, before, after)).stop ? "pauses" : "passes").toBe(verdict);
});

test("where callers may be missing, the edit gate says so", async () => {
  const [lib, user] = LANGUAGES.ts("price(item)", "price(1)");
  const { read, edit } = agentIn({
    "lib.ts": lib,
    "user.ts": user,
    ".sightline.json": '{ "limits": { "indexFiles": 2 } }',
  });
  read("lib.ts");
  expect((await edit("lib.ts", "price", "cost")).note).toMatch(
    /did not check all callers of price.*limits\.indexFiles/,
  );
});
