import fc from "fast-check";
import { expect, test } from "vitest";
import { Coverage } from "../../src/guard/ledger/coverage.js";
import { Hasher } from "../../src/guard/ledger/fingerprint.js";
import { SourceFile } from "../../src/workspace/source-file.js";

/** The lines of `text` that hold more than layout and count as seen. */
function seenIn(text, ...passages) {
  const hasher = new Hasher("key");
  const stored = passages.map(({ line, text }) => ({ line, lines: hasher.fingerprints(text) }));
  const coverage = new Coverage(new SourceFile("a.ts", "/a.ts", text), stored, hasher);
  return text.split("\n").flatMap((line, index) => (/[\w{}]/.test(line) && coverage.has(index + 1) ? [index + 1] : []));
}

const total = (name) => `function ${name}(items) {
  const sum = items.reduce((all, item) => all + item.price, 0);
  log('summed', sum);
  n++;
  audit.record(sum, items.length);
  return Math.round(sum * 100) / 100;
}
`;
const READ = { line: 1, text: total("a") };

test("a passage is found after lines shift, and its twin is not", () => {
  expect(seenIn(`${total("b")}${total("a")}`, READ)).toEqual([8, 9, 10, 11, 12, 13, 14]);
});

test("of places with the same text, the one that was read counts", () => {
  expect(seenIn(total("a") + total("b"), { line: 10, text: "  log('summed', sum);" })).toEqual([10]);
  expect(seenIn(total("a") + total("b"), { text: "  log('summed', sum);" })).toEqual([]);
});

test("it survives a formatter", () => {
  const formatted = `function a (items)\r
{\r
\tconst sum = items.reduce(\r
\t\t(all, item) => all + item.price,\r
\t\t0,\r
\t)\r
\tlog("summed", sum); n++\r
\taudit\r
\t\t.record(sum, items.length)\r
\treturn (Math.round(sum * 100) / 100)\r
}`;
  expect(seenIn(formatted, READ)).toEqual([1, 2, 3, 4, 5, 7, 8, 9, 10, 11]);
});

test.each([
  ["a changed line", (text) => text.replace("summed", "added"), [1, 2, 4, 5, 6, 7]],
  ["a lengthened line", (text) => text.replace("/ 100", "/ 1000"), [1, 2, 3, 4, 5, 7]],
  ["two changes around a short line", (text) => text.replace("log", "say").replace("audit", "b"), [1, 2, 4, 6, 7]],
  ["an added line", (text) => text.replace("  n++", "  m--;\n  n++"), [1, 2, 3, 5, 6, 7, 8]],
])("it lapses at %s, and does not move on to a twin", (_, change, seen) => {
  expect(seenIn(change(total("a")) + total("b"), READ)).toEqual(seen);
});

test("it goes on past a long insertion", () => {
  const inserted = Array.from({ length: 100 }, (_, index) => `  if (step${index}) { go(); }\n`).join("");
  expect(seenIn(total("a").replace("  n++", `${inserted}  n++`), READ)).toEqual([1, 2, 3, 104, 105, 106, 107]);
});

test("in an unchanged file, exactly the lines that were read count", () => {
  const lines = fc.array(fc.constantFrom("a++", "}", "if (b) {", "return a", "return ab"), {
    minLength: 1,
    maxLength: 40,
  });
  fc.assert(
    fc.property(lines, fc.nat(), fc.nat(), (all, start, length) => {
      const skipped = start % all.length;
      const read = all.slice(skipped, skipped + 1 + (length % 9));
      const passage = { line: skipped + 1, text: read.join("\n") };
      expect(seenIn(all.join("\n"), passage)).toEqual(read.map((_, index) => skipped + index + 1));
    }),
  );
});
