// Replaces units with their own text, in a copy of each project, and counts those where a byte changed.
// Usage: node bench/edit-identity.js [--units N] LANGUAGE=FOLDER...
// The files are saved in several forms in turn. Every tenth unit also gets a blank line, which is then taken out again.
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { listFiles } from "../dist/search/ripgrep.js";
import { copyOf, open, sampleOf } from "./support.js";

const FORMS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text.replace(/\r?\n/g, "\r\n")),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  (text) => Buffer.from(text.replace(/^( {4})+/gm, (spaces) => "\t".repeat(spaces.length / 4))),
  (text) => Buffer.from(text.trimEnd()),
];
const UNITS_PER_FILE = 40;
const { values, positionals } = parseArgs({
  options: { units: { type: "string", default: "1000" } },
  allowPositionals: true,
});

async function measure(language, folder) {
  const root = copyOf(folder);
  writeFileSync(path.join(root, ".sightline.json"), '{ "gates": { "syntax": "off", "lifecycle": "off" } }');
  const { engine, call } = open(root);
  const accept = (file) => engine.languages.forPath(file)?.name === language;
  const { files } = await listFiles(engine.workspace, { accept });
  const tally = { language, units: 0, changed: 0, written: 0, changedByWriting: 0 };
  for (const [index, file] of files.entries()) {
    if (tally.units >= Number(values.units)) break;
    const absolute = path.join(root, file);
    const saved = FORMS[index % FORMS.length](engine.workspace.snapshot().read(file).text);
    writeFileSync(absolute, saved);
    const source = engine.workspace.snapshot().read(file);
    const facts = await engine.syntax.factsOf(source);
    for (const { handle: symbol, nameAt, endLine } of sampleOf(facts.ok ? facts.value.units : [], UNITS_PER_FILE)) {
      const replace = (text) =>
        call("edit_symbol", { edits: [{ path: file, symbol, action: "replace", text }], semantic: "off" });
      const count = (key, error) => {
        if (!error && readFileSync(absolute).equals(saved)) return;
        tally[key]++;
        console.error(`${key}: ${file} ${symbol} ${error?.message ?? ""}`);
        writeFileSync(absolute, saved);
      };
      const failureOf = (work) =>
        work.then(
          () => undefined,
          (error) => error,
        );
      const { body } = await call("read_symbol", { path: file, symbol });
      count("changed", await failureOf(replace(body)));
      // A blank line above the name would part a unit from its doc comment, and one after a backslash would end it.
      if (tally.units++ % 10 !== 0 || source.lines.lineAt(nameAt) >= endLine || body.includes("\\\n")) continue;
      tally.written++;
      const there = async () => {
        if (!(await replace(body.replace(/\n(?=.*\S\s*$)/, "\n\n"))).applied) throw new Error("nothing was written");
        await replace(body);
      };
      count("changedByWriting", await failureOf(there()));
    }
  }
  await engine.dispose();
  return tally;
}

// Each copy has a listener that removes it.
process.setMaxListeners(0);
const rows = [];
for (const argument of positionals) rows.push(await measure(...argument.split("=")));
console.table(rows);
process.exitCode = Number(rows.some(({ changed, changedByWriting }) => changed + changedByWriting > 0));
