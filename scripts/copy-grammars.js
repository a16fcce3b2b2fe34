// Copies the grammars that are in use out of the collections that hold them, so that an install needs no collection.
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const { devDependencies } = readJson("package.json");

for (const name of readdirSync("grammars")) {
  const description = path.join("grammars", name, "language.json");
  const wasm = existsSync(description) ? readJson(description).wasm : undefined;
  if (!wasm || !(wasm.package in devDependencies)) continue;
  const folders = createRequire(import.meta.url).resolve.paths(wasm.package);
  const source = folders.map((folder) => path.join(folder, wasm.package)).find((folder) => existsSync(folder));
  if (!source) throw new Error(`${wasm.package} is not installed; run npm ci`);
  for (const file of [wasm.path, ...readdirSync(source).filter((each) => /^licen[sc]e/i.test(each))]) {
    const copy = path.join("dist", "grammars", wasm.package, file);
    const isCurrent = existsSync(copy) && readFileSync(copy).equals(readFileSync(path.join(source, file)));
    mkdirSync(path.dirname(copy), { recursive: true });
    // A Sightline that runs from this folder may be reading it.
    if (!isCurrent) copyFileSync(path.join(source, file), copy);
  }
}
