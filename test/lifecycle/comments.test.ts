import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { findingsIn } from "../support/findings.js";
import { fixture, withoutMarkers } from "../support/fixture.js";
import { grammarOf, languages } from "../support/grammars.js";
import { project } from "../support/project.js";

const MISLEADING = "once, capture: true; else continue => await raise return new void (cancel) [&] {...}";
const BLOCK_COMMENTED = [
  "javascript",
  "typescript",
  "tsx",
  "go",
  "rust",
  "java",
  "kotlin",
  "csharp",
  "c",
  "cpp",
  "swift",
];
const TAKES_NO_COMMENT = /string|template_|jsx|regex|char|comment|preproc/;

function tokensOf(node) {
  return node.childCount === 0 || TAKES_NO_COMMENT.test(node.type) ? [node] : node.children.flatMap(tokensOf);
}

/** A comment at each space and inside each bracket. Python's can only end a line. */
function commented(path, text) {
  const name = languages.forPath(path)?.name;
  if (!BLOCK_COMMENTED.includes(name) && name !== "python") return text;
  const [comment, fits] =
    name === "python"
      ? [` # ${MISLEADING}`, (end) => text[end] === "\n"]
      : [` /* ${MISLEADING} */ `, (end) => "([{".includes(text[end - 1]) || /[\s)\]},;]/.test(text[end])];
  const ends = grammarOf(name).withTree(text, (root) =>
    tokensOf(root).flatMap(({ type, endIndex }) => (/comment|preproc/.test(type) ? [] : [endIndex])),
  );
  const filled = [...new Set(ends)]
    .filter(fits)
    .reduceRight((all, end) => all.slice(0, end) + comment + all.slice(end), text);
  // Long lines alone would make it count as minified.
  return filled + "\n".repeat(filled.length / 100);
}

async function reportOf(files) {
  const findings = await findingsIn(files);
  // A comment is how one answers `empty-catch`.
  return findings
    .filter(({ rule }) => rule !== "empty-catch")
    .map(({ path, line, severity, rule, message }) => `${path}:${line} ${severity} ${rule} ${message}`)
    .sort();
}

test.each(readdirSync(packagePath("fixtures", "lifecycle", "rules")))(
  "comments change no finding in %s",
  async (name) => {
    const { files } = withoutMarkers(fixture(`lifecycle/rules/${name.replace(/\.txt$/, "")}`));
    const changed = Object.fromEntries(Object.entries(files).map(([path, text]) => [path, commented(path, text)]));
    expect(changed).not.toEqual(files);
    expect(await reportOf(changed)).toEqual(await reportOf(files));
  },
);

test.each([
  ["{ once: true }", 0],
  ["{ once: false }", 1],
  ['{ "once": false }', 1],
  ["{ /* once */ }", 1],
])("a listener with the options %s gives %i findings", async (options, count) => {
  const source = `const knob = document.querySelector("b");\nknob.addEventListener("mousedown", () => {\n  document.addEventListener("mouseup", () => stop(), ${options});\n});\n`;
  expect(await findingsIn({ "a.js": source })).toHaveLength(count);
});

test("a signature leaves out the comments in it, however long", async () => {
  const source = `export function send(\n  to, // who\n  /* ${"why ".repeat(500)}*/ text /* plain */,\n  when,\n) {}\n`;
  const report = await project({ "a.js": source }).json("module_report", { path: "a.js" });
  expect(JSON.stringify(report)).toContain('function send(to, text, when)"');
});
