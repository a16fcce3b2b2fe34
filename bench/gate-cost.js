// What the gates cost: the ledger hook against a bare start of Node, and an edit in the real pi. See docs/gates.md.
//   node bench/gate-cost.js PROJECT FILE     FILE, a TypeScript file in PROJECT, is edited in a copy of PROJECT
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const ROUNDS = 30;
const [project, name] = process.argv.slice(2);
const own = (file) => fileURLToPath(new URL(`../${file}`, import.meta.url));
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

const scratch = mkdtempSync(path.join(os.tmpdir(), "sightline-cost-"));
const root = path.join(scratch, "project");
cpSync(project, root, { recursive: true });
const file = path.join(root, name);
const text = readFileSync(file, "utf8");
const lines = text.split("\n");

/** With no other variable: NODE_EXTRA_CA_CERTS alone doubles the start of Node, which would flatter the hook. */
const env = { HOME: scratch };

function timeHooks() {
  const after = (tool_name, tool_input, tool_response) =>
    JSON.stringify({
      hook_event_name: "PostToolUse",
      session_id: "s",
      cwd: root,
      tool_name,
      tool_input,
      tool_response,
    });
  const hook = [own("dist/bundle/sightline.cjs"), "hook", "claude"];
  const part = lines.slice(0, 200).join("\n");
  const read = after("Read", { file_path: file }, { file: { content: text, startLine: 1 } });
  const runs = {
    "node -e 0": [["-e", "0"], ""],
    "Read, whole file": [hook, read],
    "Read, through the plugin": [[own("plugins/run.cjs"), "hook", "claude"], read],
    "Bash, sed -n": [hook, after("Bash", { command: `sed -n 1,200p ${name}` }, { stdout: part })],
    "Bash, no read": [hook, after("Bash", { command: "git status" }, { stdout: "clean" })],
    read_symbol: [hook, after("mcp__sightline__read_symbol", {}, `${name}:1-200 f\n${part}`)],
    Edit: [hook, after("Edit", { file_path: file, new_string: "a" }, {})],
  };
  const times = Object.fromEntries(Object.keys(runs).map((label) => [label, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [label, [args, input]] of Object.entries(runs)) {
      const start = performance.now();
      const { status, stderr } = spawnSync(process.execPath, args, { input, env });
      times[label].push(performance.now() - start);
      if (status !== 0) throw new Error(`${label}: ${stderr}`);
    }
  }
  const bare = median(times["node -e 0"]);
  const row = (each) => ({ ms: +median(each).toFixed(1), "times bare": +(median(each) / bare).toFixed(2) });
  console.table(Object.fromEntries(Object.entries(times).map(([label, each]) => [label, row(each)])));
}

/** For each edit, the time until it was let through and the time until its result was complete. */
function editTimesInPi(extensions) {
  const statements = lines.filter(
    (line) => /^\s+(const|await|return) .*;$/.test(line) && text.split(line).length === 2,
  );
  const edits = Array.from({ length: ROUNDS }, (_, round) => {
    const oldText = statements[Math.floor((round * statements.length) / ROUNDS)];
    return [["edit", { path: name, edits: [{ oldText, newText: `void ${round}; ${oldText.trim()}` }] }]];
  });
  const reads = lines.flatMap((_, index) =>
    index % 500 ? [] : [["read", { path: name, offset: index + 1, limit: 500 }]],
  );
  const warming = extensions.length > 0 ? [["workspace_index", { action: "build" }]] : [];
  const script = JSON.stringify([[...reads, ...warming], ...edits]);
  const loaded = [...extensions, own("bench/edit-clock.js"), own("test/support/scripted-model.ts")];
  const pi = own("node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
  const args = [
    pi,
    ...loaded.flatMap((each) => ["-e", each]),
    "--provider",
    "scripted",
    "--model",
    "model",
    "-p",
    script,
  ];
  const options = { cwd: root, env: { ...env, PI_OFFLINE: "1" }, input: "", encoding: "utf8" };
  const { stderr } = spawnSync(process.env.SIGHTLINE_TEST_NODE ?? process.execPath, args, options);
  cpSync(path.join(project, name), file);
  const times = [...stderr.matchAll(/^edit (\d+) (\d+)$/gm)].map(([, before, all]) => [+before, +all]);
  if (times.length !== ROUNDS) throw new Error(`only ${times.length} edits were applied: ${stderr}`);
  return times;
}

timeHooks();
function row([first, ...warm]) {
  const [before, all] = [0, 1].map((index) => warm.map((times) => times[index]));
  return {
    "until it runs": median(before),
    slowest: Math.max(...before),
    "in all": median(all),
    "first, in all": first[1],
  };
}
console.log(`Edits of ${name}, ${lines.length} lines, in ms:`);
console.table({ "pi alone": row(editTimesInPi([])), "with Sightline": row(editTimesInPi([own("")])) });
rmSync(scratch, { recursive: true });
