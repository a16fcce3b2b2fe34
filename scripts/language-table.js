// Rewrites the capability table of docs/languages.md from what the scenario tests proved.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const fromRoot = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const provenFile = (language) => fromRoot(`grammars/${language}/capabilities.json`);
const provenFor = (language) => JSON.parse(readFileSync(provenFile(language), "utf8"));

export function languageTable() {
  const languages = readdirSync(fromRoot("grammars"))
    .filter((name) => existsSync(provenFile(name)))
    .sort();
  const header = ["language", ...Object.keys(provenFor(languages[0]))];
  const rows = languages.map((name) => [name, ...Object.values(provenFor(name)).map((yes) => (yes ? "yes" : "no"))]);
  const line = (cells) => `| ${cells.join(" | ")} |`;
  return [line(header), `|${"---|".repeat(header.length)}`, ...rows.map(line)].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const page = fromRoot("docs/languages.md");
  writeFileSync(page, readFileSync(page, "utf8").replace(/^\| language +\|.*(\n.+)*/m, languageTable));
}
