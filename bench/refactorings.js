// Renames and moves evenly spread symbols and files in a copy of a project, and runs its own check after each.
// Usage: node bench/refactorings.js FOLDER --check COMMAND [--under FOLDER] [--renames N] [--files N] [--symbols N]
// The check is "as it was" if it exits alike and prints as many errors. Each change is then undone, byte for byte.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { parseArgs } from "node:util";
import { listFiles } from "../dist/search/ripgrep.js";
import { copyOf, open, sampleOf, stateOf } from "./support.js";

const text = (fallback) => ({ type: "string", default: fallback });
const options = { check: text(""), under: text("."), renames: text("10"), files: text("4"), symbols: text("4") };
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const root = copyOf(positionals[0]);
const { engine, call } = open(root);

function check() {
  const { status, stdout, stderr } = spawnSync(values.check, { cwd: root, shell: true, encoding: "utf8" });
  return { status, errors: (stdout + stderr).split("\n").filter((line) => /\berror\b|\.go:\d/.test(line)) };
}

const accept = (file) => /\.(ts|py|go)$/.test(file) && !/[._]test\.|\.d\.ts$/.test(file);
const { files } = await listFiles(engine.workspace, { paths: [values.under], accept });
const symbols = [];
for (const file of files) {
  const facts = await engine.syntax.factsOf(engine.workspace.snapshot().read(file));
  const named = facts.value.units.filter(
    ({ category, name, isConstructor }) =>
      category === "symbol" && !isConstructor && /^(?!__|default$|_$)\w+$/.test(name),
  );
  symbols.push(...named.map((unit) => ({ ...unit, path: file })));
}

function fileMove(file) {
  const { dir, name, ext } = path.posix.parse(file);
  // A Go file cannot leave its package, so there the package moves.
  if (ext === ".go")
    return { operation: "move_file", path: dir, to: path.posix.join(dir, "../moved", path.basename(dir)) };
  return { operation: "move_file", path: file, to: `${dir}/moved/${name}_moved${ext}` };
}

const changes = [
  ...sampleOf(symbols, Number(values.renames)).map(({ path, handle, name }) => ({
    operation: "rename",
    path,
    symbol: handle,
    newName: `${name}Renamed`,
  })),
  ...sampleOf(
    files.filter((file) => !file.endsWith("__init__.py")),
    Number(values.files),
  ).map(fileMove),
  ...sampleOf(
    symbols.filter(({ parent, owner }) => parent === undefined && !owner),
    Number(values.symbols),
  ).map(({ path: file, handle }) => ({
    operation: "move_symbol",
    path: file,
    symbol: handle,
    to: path.posix.join(path.dirname(file), `extracted${path.extname(file)}`),
  })),
];

const baseline = check();
const original = stateOf(root);
console.log(`at first the check exits with ${baseline.status}, and prints ${baseline.errors.length} errors`);
const tally = {};
for (const args of changes) {
  let [outcome, detail] = ["applied", ""];
  try {
    const { applied, changes, findings, notes } = await call("refactor", args);
    if (!applied) throw new Error(notes.join("; "));
    const { status, errors } = check();
    detail = `${changes.length} files, ${findings.length} findings`;
    if (status !== baseline.status || errors.length !== baseline.errors.length) outcome = "broke";
    for (const { path, line, message } of findings) detail += `\n  ${path}:${line} ${message}`;
    if (outcome === "broke")
      detail += `\n${errors
        .filter((line) => !baseline.errors.includes(line))
        .slice(0, 8)
        .join("\n")}`;
    await call("refactor", { operation: "undo" });
  } catch (error) {
    [outcome, detail] = [error.code === "refused" ? "refused" : "failed", error.message];
  }
  if (stateOf(root) !== original) throw new Error(`the files are not as they were after ${JSON.stringify(args)}`);
  console.log(`${outcome}: ${args.operation} ${args.path} ${args.symbol ?? ""}: ${detail}`);
  tally[args.operation] ??= { applied: 0, refused: 0, broke: 0, failed: 0 };
  tally[args.operation][outcome]++;
}
console.table(tally);
await engine.dispose();
process.exitCode = Number(Object.values(tally).some(({ broke, failed }) => broke + failed > 0));
