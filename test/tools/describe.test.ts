import { expect, test } from "vitest";
import { describeEntry } from "../../src/findings/describe.js";

test.each([
  ["total", "async total<T>(tax: T): number", "<T>(tax: T): number"],
  ["total", "const total = async (tax)", "(tax)"],
  ["default", "export default function (tax)", "(tax)"],
  ["c", "func c(tax int)", "(tax int)"],
  ["total", "total :: Int -> (Int, Int)", ":: Int -> (Int, Int)"],
  ["<+>", "(<+>) :: Cart -> Cart", ":: Cart -> Cart"],
  ["n", "defn n [cart] [cart tax]", "[cart] [cart tax]"],
  ["total", "let total ?(tax = 0) cart", "?(tax = 0) cart"],
  ["total", "def total", "function"],
])("the line of %s, declared as `%s`, shows %s", (name, signature, detail) => {
  const entry = { handle: name, name, signature, kind: "function", role: "function", startLine: 1, endLine: 2 };
  expect(describeEntry(entry)).toBe(`1-2 ${name} ${detail}`);
});
