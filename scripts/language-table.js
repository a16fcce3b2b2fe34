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
  const groups = new Map();
  for (const name of languages) {
    const proven = Object.entries(provenFor(name)).flatMap(([capability, yes]) => (yes ? [capability] : []));
    groups.set(proven.join(", "), [...(groups.get(proven.join(", ")) ?? []), name]);
  }
  const rows = [...groups].sort(([a], [b]) => b.length - a.length);
  return [
    "| Languages | Get |",
    "|---|---|",
    ...rows.map(([proven, names]) => `| ${names.join(", ")} | ${proven} |`),
  ].join("\n");
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const page = fromRoot("docs/languages.md");
  writeFileSync(page, readFileSync(page, "utf8").replace(/^\| Languages \|.*(\n.+)*/m, languageTable));
}
