// Fails when a module imports from a later layer, or uses a package that belongs to another layer.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";

const LAYERS = [
  "model",
  "workspace",
  "languages",
  "syntax",
  "lsp",
  "search",
  "index",
  "resolve",
  "graph",
  "lifecycle",
  "engine",
  "confirm",
  "entries",
  "rank",
  "guard",
  "change",
  "impact",
  "tools",
  "hosts",
];

const PACKAGE_OWNERS = [
  [/^web-tree-sitter/, "syntax"],
  [/^vscode-(jsonrpc|languageserver)/, "lsp"],
  [/^(@vscode\/ripgrep|@ast-grep\/)/, "search"],
  [/^libsql/, "index"],
  [/^(@modelcontextprotocol|@earendil-works)\//, "hosts"],
];

const source = path.resolve(process.argv[2] ?? "src");
const layerOf = (file) => path.relative(source, file).split(path.sep)[0];

function* violations(file) {
  const layer = layerOf(file);
  if (!LAYERS.includes(layer)) yield "is in no known layer";
  for (const { fileName: specifier } of ts.preProcessFile(readFileSync(file, "utf8")).importedFiles) {
    if (specifier.startsWith(".")) {
      const target = layerOf(path.resolve(path.dirname(file), specifier));
      if (LAYERS.indexOf(target) > LAYERS.indexOf(layer)) yield `imports ${specifier} from the later layer ${target}`;
    } else {
      const owner = PACKAGE_OWNERS.find(([pattern]) => pattern.test(specifier))?.[1];
      if (owner && owner !== layer) yield `imports ${specifier}, which only ${owner} may use`;
    }
  }
}

for (const name of readdirSync(source, { recursive: true })) {
  if (!name.endsWith(".ts")) continue;
  for (const violation of violations(path.join(source, name))) {
    console.error(`${name} ${violation}`);
    process.exitCode = 1;
  }
}
