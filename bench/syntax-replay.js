// Replays the history of git repositories through the syntax gate, and seeds breakages into it. See docs/accuracy.md.
//   node bench/syntax-replay.js [--versions N] REPOSITORY:EXTENSION[,EXTENSION]...
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { parseArgs } from "node:util";
import { Parser, Language as TreeSitterLanguage } from "web-tree-sitter";
import { Engine } from "../dist/engine/engine.js";
import { Ledger } from "../dist/guard/ledger/ledger.js";
import { reviewEdit } from "../dist/guard/review.js";
import { compileGrammar } from "../dist/syntax/wasm.js";

const LARGEST_BYTES = 200_000;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { versions: { type: "string", default: "200" } },
});

const scratch = mkdtempSync(path.join(os.tmpdir(), "sightline-replay-"));
const root = path.join(scratch, "project");
process.env.SIGHTLINE_CACHE_DIR = process.env.SIGHTLINE_CONFIG_DIR = scratch;
mkdirSync(root);
writeFileSync(
  path.join(root, ".sightline.json"),
  '{ "gates": { "edit": "off", "lifecycle": "off" }, "limits": { "gateMs": 50000, "parseMs": 50000 } }',
);
const engine = new Engine({ roots: [root] });
await Parser.init();

/** Changes of one file, spread evenly over the last few thousand. */
function* versionsIn(repository, extensions) {
  const git = (...args) => execFileSync("git", ["-C", repository, ...args], { encoding: "utf8", maxBuffer: 2 ** 28 });
  const globs = extensions.map((extension) => `*.${extension}`);
  const log = git("log", "-2000", "--no-merges", "--no-renames", "--raw", "--no-abbrev", "--format=", "--", ...globs);
  const changes = [...log.matchAll(/^:100\d+ 100\d+ (\w+) (\w+) M\t(.+)$/gm)];
  const wanted = Math.min(Number(values.versions), changes.length);
  for (let index = 0; index < wanted; index++) {
    const [, old, blob, name] = changes[Math.floor((index * changes.length) / wanted)];
    const [before, after] = [old, blob].map((id) => git("cat-file", "blob", id).replaceAll("\r\n", "\n"));
    if (after.length <= LARGEST_BYTES) yield { name: path.basename(name), blob, before, after };
  }
}

/** What the gate does in a fresh conversation: "block", "warn" or "pass". */
async function outcomeOf(name, before, text) {
  const file = path.join(root, name);
  if (before !== undefined) writeFileSync(file, before);
  const ledger = new Ledger({ host: "replay", session: "one" });
  const { stop, followUp } = await reviewEdit(engine, { ledger }, { path: name, text, replacements: [] });
  const note = (await followUp?.())?.note;
  ledger.reset();
  rmSync(file, { force: true });
  return { kind: stop ? "block" : note ? "warn" : "pass", said: stop ?? note };
}

const parsers = new Map();
function parserFor(name) {
  const language = engine.languages.forPath(name);
  if (!parsers.has(language)) {
    parsers.set(language, new Parser().setLanguage(TreeSitterLanguage.loadSync(compileGrammar(language).value)));
  }
  return parsers.get(language);
}

/** The text less one brace, one bracket and one quote that are code, chosen by the blob's id. */
function* breakagesOf({ name, blob, after }) {
  const tree = parserFor(name).parse(after);
  const isCode = (at) => {
    const node = tree.rootNode.descendantForIndex(at, at + 1);
    const isEdge = at === node.startIndex || at === node.endIndex - 1;
    return node.isNamed ? isEdge && /^(string_(start|end)|char\w*_literal)$/.test(node.type) : node.text.length === 1;
  };
  const seed = Number.parseInt(blob.slice(0, 8), 16);
  for (const [kind, pattern] of Object.entries({
    brace: /[{}]/g,
    bracket: /[()[\]]/g,
    quote: /["`]|'(?!\w+\b[^'])/g,
  })) {
    const places = [...after.matchAll(pattern)].map(({ index }) => index);
    const at = [...places.slice(seed % places.length), ...places].find(isCode);
    if (at !== undefined) yield { kind, at, text: after.slice(0, at) + after.slice(at + 1) };
  }
  tree.delete();
}

const rows = {};
for (const source of positionals) {
  const [, repository, extensions] = /^(.+):(.+)$/.exec(source);
  const row = { versions: 0, "edits blocked": 0, "new files blocked": 0, warned: 0, seeded: 0, caught: 0 };
  rows[`${extensions} ${Object.keys(rows).length + 1}`] = row;
  for (const version of versionsIn(repository, extensions.split(","))) {
    const { name, blob, before, after } = version;
    row.versions++;
    const outcomes = {
      edits: await outcomeOf(name, before, after),
      "new files": await outcomeOf(name, undefined, after),
    };
    for (const [as, { kind, said }] of Object.entries(outcomes)) {
      if (kind === "warn") row.warned++;
      if (kind !== "block") continue;
      row[`${as} blocked`]++;
      console.log(`blocked among ${as}: ${repository} ${blob}\n${said}`);
    }
    for (const { kind, at, text } of breakagesOf(version)) {
      row.seeded++;
      if ((await outcomeOf(name, after, text)).kind === "block") row.caught++;
      else
        console.log(
          `missed ${kind}: ${name} ${blob} ${JSON.stringify(`${after.slice(at - 30, at)}‸${after.slice(at, at + 30)}`)}`,
        );
    }
  }
}
console.table(rows);
await engine.dispose();
rmSync(scratch, { recursive: true });
