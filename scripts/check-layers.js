// Fails when a module imports from a later layer, uses another layer's package, or is part of an import circle.
import { existsSync, readdirSync, readFileSync } from "node:fs";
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
  "outline",
  "references",
  "findings",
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

const specifiersOf = (file) =>
  ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.map(({ fileName }) => fileName);
const visited = new Set();

/** Each circle once, from the first of its files that is met. Imports of types count too. */
function* circlesFrom(file, way = []) {
  if (way.includes(file)) yield [...way.slice(way.indexOf(file)), file];
  if (visited.has(file) || !existsSync(file)) return;
  visited.add(file);
  for (const specifier of new Set(specifiersOf(file).filter((each) => each.startsWith(".")))) {
    yield* circlesFrom(path.resolve(path.dirname(file), specifier.replace(/\.js$/, ".ts")), [...way, file]);
  }
}

function* violations(file) {
  for (const circle of circlesFrom(file)) {
    yield `leads to an import circle: ${circle.map((each) => path.relative(source, each)).join(" > ")}`;
  }
  const layer = layerOf(file);
  if (!LAYERS.includes(layer)) yield "is in no known layer";
  for (const specifier of specifiersOf(file)) {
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
