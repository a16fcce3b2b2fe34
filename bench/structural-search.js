// Times ast_grep_search against ast-grep itself, on a search with 50,000 matches. Run `npm run build` first.
// Usage: node bench/structural-search.js [FOLDER PATTERN LANG]. With no arguments it writes a project of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import astGrep from "@ast-grep/cli/postinstall.js";
import { Engine } from "../dist/engine/engine.js";
import { callTool } from "../dist/tools/registry.js";

const [FILES, FUNCTIONS_IN_A_FILE, ROUNDS] = [1000, 50, 9];

function writeProject() {
  const root = mkdtempSync(path.join(os.tmpdir(), "sightline-bench-"));
  const step = (at) => `export function step${at}(input: string) {\n  return record(input.trim(), ${at});\n}\n`;
  const text = Array.from({ length: FUNCTIONS_IN_A_FILE }, (_, at) => step(at)).join("\n");
  for (let file = 0; file < FILES; file++) {
    const folder = path.join(root, "src", `part${file % 20}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(path.join(folder, `module${file}.ts`), `// Module ${file}\n${text}`);
  }
  return root;
}

async function timed(work) {
  const start = performance.now();
  const value = await work();
  return { ms: performance.now() - start, value };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const [given, pattern = "record($A, $B)", lang = "typescript"] = process.argv.slice(2);
const root = given ?? writeProject();
const engine = new Engine({ roots: [root] });
try {
  // ast-grep's output goes nowhere, so its time holds no reader's.
  const args = ["run", `--pattern=${pattern}`, `--lang=${lang}`, "--json=stream"];
  const alone = () => once(spawn(astGrep.resolveBinaryPath(), args, { cwd: root, stdio: "ignore" }), "close");
  const through = async () => {
    const reply = await callTool(engine, "ast_grep_search", { pattern, lang });
    return { total: reply.result.total, bytes: Buffer.byteLength(reply.text()) };
  };
  const rounds = [];
  for (let round = 0; round <= ROUNDS; round++) rounds.push({ own: await timed(alone), tool: await timed(through) });
  const [first, ...later] = rounds;
  const ratioOf = ({ own, tool }) => tool.ms / own.ms;
  console.log(`${first.tool.value.total} matches, answered in ${first.tool.value.bytes} bytes`);
  console.log(`ast-grep alone:  ${median(later.map(({ own }) => own.ms)).toFixed(0)} ms`);
  console.log(`ast_grep_search: ${median(later.map(({ tool }) => tool.ms)).toFixed(0)} ms`);
  console.log(`ratio: ${median(later.map(ratioOf)).toFixed(2)} (median of ${ROUNDS})`);
  console.log(`ratio of the first call, which starts a parser: ${ratioOf(first).toFixed(2)}`);
} finally {
  await engine.dispose();
  if (!given) rmSync(root, { recursive: true });
}
