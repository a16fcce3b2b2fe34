// Counts, in folders of valid code, the files that a grammar cannot parse and the definitions that this costs.
// Usage: node bench/parse-errors.js [--details] LANGUAGE:FOLDER... Run `npm run build` first. See docs/accuracy.md.
import { readdirSync, realpathSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { bareName, ctagsDefinitions } from "./definitions/ctags.js";
import { compilerDefinitions } from "./definitions/typescript-compiler.js";
import { open, sampleOf, scratchFolder } from "./support.js";

const FILES_BROKEN = 20;
const CTAGS_NAMES = { cpp: "C++", csharp: "C#", php: "PHP" };
const { values, positionals } = parseArgs({ allowPositionals: true, options: { details: { type: "boolean" } } });

process.env.SIGHTLINE_CONFIG_DIR = scratchFolder();
writeFileSync(
  path.join(process.env.SIGHTLINE_CONFIG_DIR, "settings.json"),
  '{ "limits": { "parseMs": 50000, "callMs": 300000 } }',
);

/** By file, another parser's definitions as `name line`. */
function definitionsIn(language, paths) {
  if (!language.endsWith("script")) {
    return ctagsDefinitions(CTAGS_NAMES[language] ?? language[0].toUpperCase() + language.slice(1), paths);
  }
  return Object.fromEntries(
    paths.map((file) => [file, compilerDefinitions(file).map((key) => key.replace(/-\d+$/, ""))]),
  );
}

function parseKey(key) {
  const [, name, line] = /^(.*) (\d+)$/s.exec(key);
  return { name, line: Number(line) };
}

/** Ctags takes Kotlin's lambda parameters and loop variables for methods. */
const isDeclared = (language, file, { name, line }) =>
  language !== "kotlin" ||
  new RegExp(`\\b(fun|class|interface|object)\\b[^(={]*\\b${name.replace(/\W/g, ".?")}`).test(file.lines.slice(line));

/** Parsers spell operators and the functions that a macro defines in different ways, so there the line decides. */
function isSame(unit, { name, line }) {
  if (/^(operator\W*|[A-Z_]+$)/.test(name) && unit.role !== "value" && unit.startLine === line) return true;
  return unit.startLine <= line && line <= unit.endLine && bareName(unit.name) === bareName(name);
}

/** Removes one inner line's closing brace or `end`, in Python a bracket, and counts the other definitions that change. */
async function breakOnce(engine, file, units) {
  const language = engine.languages.of(file);
  const closers = [...file.text.matchAll(language.name === "python" ? /\)$/gm : /(?<=^[ \t]+)(\}|end)$/gm)];
  const closer = closers[Math.floor(closers.length / 3)];
  if (!closer) return { others: 0, changed: 0 };
  const text = file.text.slice(0, closer.index) + file.text.slice(closer.index + closer[0].length);
  const keyOf = ({ handle, startLine, endLine }) => `${handle.replace(/~.*/, "")} ${startLine}-${endLine}`;
  const kept = new Set((await engine.syntax.pool.run("extract", language, text)).value.units.map(keyOf));
  const others = units.filter(
    ({ category, start, end }) => category === "symbol" && (closer.index < start || closer.index >= end),
  );
  return { others: others.length, changed: others.filter((unit) => !kept.has(keyOf(unit))).length };
}

const rows = {};
for (const source of positionals) {
  const [, language, folder] = /^(\w+):(.+)$/.exec(source);
  const { engine, call } = open(realpathSync(folder));
  const snapshot = engine.workspace.snapshot();
  const files = readdirSync(folder, { recursive: true })
    .sort()
    .filter((name) => !/(^|[\\/])(node_modules|\.git)[\\/]/.test(name) && engine.languages.forPath(name))
    .flatMap((name) => snapshot.tryRead(name).value ?? [])
    .filter((file) => engine.languages.of(file)?.name.replace("tsx", "typescript") === language);
  const expected = definitionsIn(
    language,
    files.map(({ absolute }) => absolute),
  );
  const row = {
    files: files.length,
    "with errors": 0,
    "lines in error": 0,
    definitions: 0,
    lost: 0,
    "called broken": 0,
  };
  const damaged = [];
  const seeded = { others: 0, changed: 0 };
  const toBreak = new Set(sampleOf(files, FILES_BROKEN));
  for (const file of files) {
    const theirs = expected[file.absolute].map(parseKey).filter((definition) => isDeclared(language, file, definition));
    row.definitions += theirs.length;
    const facts = await engine.syntax.factsOf(file);
    if (!facts.ok) throw new Error(facts.reason);
    const { errors, units } = facts.value;
    if (errors.length === 0 && toBreak.has(file)) {
      const { others, changed } = await breakOnce(engine, file, units);
      seeded.others += others;
      seeded.changed += changed;
    }
    if (errors.length === 0) continue;
    const ranges = errors.map(({ start, end }) => [
      file.lines.lineAt(start),
      file.lines.lineAt(Math.max(start, end - 1)),
    ]);
    const lost = theirs.filter((definition) => !units.some((unit) => isSame(unit, definition)));
    damaged.push(file.path);
    row["lines in error"] += new Set(
      ranges.flatMap(([first, last]) => Array.from({ length: last - first + 1 }, (_, at) => first + at)),
    ).size;
    row.lost += lost.length;
    if (values.details)
      console.log(
        `${file.path} at ${ranges.map((range) => [...new Set(range)].join("-"))} loses ${lost.map(({ name, line }) => `${name} ${line}`)}`,
      );
  }
  row["lost to a break"] = `${seeded.changed} of ${seeded.others}`;
  row["with errors"] = damaged.length;
  if (damaged.length > 0) {
    const { findings } = await call("diagnostics", { paths: damaged, sources: ["syntax"], limit: 5000 });
    row["called broken"] = new Set(findings.map((finding) => finding.path)).size;
  }
  rows[`${language} ${path.basename(folder)}`] = row;
  await engine.dispose();
}
console.table(rows);
