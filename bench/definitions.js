// Compares the definitions in a folder with those of an independent parser.
// Usage: node bench/definitions.js LANGUAGE FOLDER [--differences]. Run `npm run build` first.
import { execFileSync } from "node:child_process";
import { readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { Engine } from "../dist/engine/engine.js";
import { bareName, ctagsDefinitions } from "./definitions/ctags.js";
import { compilerDefinitions } from "./definitions/typescript-compiler.js";

const byRange = ({ name, startLine, endLine }) => `${name} ${startLine}-${endLine}`;
const isFunctionOrType = ({ role, kind }) => role !== "value" && kind !== "namespace" && kind !== "module";

const withCtags = (language, isCompared = isFunctionOrType) => ({
  theirs: (paths) => ctagsDefinitions(language, paths),
  isCompared,
  key: ({ name, nameAt }, lines) => `${bareName(name)} ${lines.lineAt(nameAt)}`,
});

const ORACLES = {
  python: {
    theirs(paths) {
      const script = path.join(import.meta.dirname, "definitions", "python-ast.py");
      return JSON.parse(execFileSync("python3", [script], { input: JSON.stringify(paths), maxBuffer: 2 ** 30 }));
    },
    isCompared: ({ nodeKind }) => nodeKind.endsWith("_definition"),
    key: byRange,
  },
  typescript: {
    alike: ["tsx"],
    theirs: (paths) => Object.fromEntries(paths.map((file) => [file, compilerDefinitions(file)])),
    isCompared: () => true,
    key: byRange,
  },
  go: withCtags("Go"),
  rust: withCtags("Rust"),
  java: withCtags("Java"),
  // Ctags lists neither prototypes nor macros among these kinds.
  cpp: withCtags(
    "C++",
    (unit) => isFunctionOrType(unit) && !unit.nodeKind.startsWith("preproc") && !unit.flags.includes("declaration"),
  ),
};

const [language, folder, option] = process.argv.slice(2);
const oracle = ORACLES[language];
if (!oracle || !folder) {
  console.error(`Usage: node bench/definitions.js ${Object.keys(ORACLES).join("|")} FOLDER [--differences]`);
  process.exit(2);
}

const root = realpathSync(folder);
const engine = new Engine({ roots: [root] });
const snapshot = engine.workspace.snapshot();
const isWanted = (found) => [language, ...(oracle.alike ?? [])].includes(found?.name);
const files = readdirSync(root, { recursive: true })
  .filter((name) => !/(^|[\\/])(node_modules|\.git)[\\/]/.test(name) && engine.languages.forPath(name))
  .flatMap((name) => snapshot.tryRead(name).value ?? [])
  .filter((file) => isWanted(engine.languages.of(file)));
if (files.length === 0) throw new Error(`${root} holds no ${language} file`);
const expected = oracle.theirs(files.map(({ absolute }) => absolute));

const totals = { files: 0, withParseErrors: 0, theirs: 0, ours: 0, agreed: 0 };
for (const file of files.filter(({ absolute }) => absolute in expected)) {
  const facts = await engine.syntax.factsOf(file);
  if (!facts.ok) console.error(facts.reason);
  const symbols = facts.value?.units.filter((unit) => unit.category === "symbol" && oracle.isCompared(unit)) ?? [];
  const ours = new Set(symbols.map((unit) => oracle.key(unit, file.lines)));
  const theirs = new Set(expected[file.absolute]);
  const missed = [...theirs].filter((key) => !ours.has(key));
  totals.files++;
  totals.withParseErrors += Number(facts.value?.errors.length !== 0);
  totals.theirs += theirs.size;
  totals.ours += ours.size;
  totals.agreed += theirs.size - missed.length;
  if (option !== "--differences") continue;
  for (const key of missed) console.log(`only theirs ${file.path} ${key}`);
  for (const key of ours) if (!theirs.has(key)) console.log(`only ours ${file.path} ${key}`);
  for (const { start } of facts.value?.errors ?? [])
    console.log(`parse error ${file.path} ${file.lines.lineAt(start)}`);
}
await engine.dispose();

const share = (whole) => `${((100 * totals.agreed) / whole).toFixed(2)}%`;
console.log({ ...totals, shareOfTheirs: share(totals.theirs), shareOfOurs: share(totals.ours) });
