// The rows that time commands and hooks, which share a warm engine.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { medians, ratioLine } from "./measure.js";
import { SIGHTLINE } from "./stage.js";

const RUNS_A_ROUND = 7;

/** Gives a function that runs a command, and fails unless its output holds what is expected. */
function commandsIn(stage, cwd, env = stage.freshEnv()) {
  return async (args, expected, options) => {
    const { stdout } = await stage.run(process.execPath, [SIGHTLINE, ...args], {
      cwd,
      env,
      output: "pipe",
      ...options,
    });
    if (!stdout.includes(expected)) throw new Error(`${args.join(" ")} printed: ${stdout.slice(0, 500)}`);
  };
}

export async function commands(stage) {
  const cwd = stage.copyOf(stage.corpus, /./);
  const run = commandsIn(stage, cwd);
  const file_path = path.join(cwd, "index.ts");
  const hook = (event) =>
    run(["hook", "claude"], "", { input: JSON.stringify({ session_id: "bench", cwd, ...event }) });
  const lines = { file: { startLine: 1, numLines: 2223 } };
  // As a host makes them: each edit is another one, is written, and is reported afterwards.
  let [edits, tool_input] = [0, undefined];
  const announceEdit = () => {
    const old_string = "export default function";
    tool_input = { file_path, old_string, new_string: `const added${++edits} = 1;\n${old_string}` };
    return hook({ hook_event_name: "PreToolUse", tool_name: "Edit", tool_use_id: `${edits}`, tool_input });
  };
  const finishEdit = () => {
    writeFileSync(file_path, readFileSync(file_path, "utf8").replace(tool_input.old_string, tool_input.new_string));
    return hook({ hook_event_name: "PostToolUse", tool_name: "Edit", tool_use_id: `${edits}`, tool_input });
  };
  const works = {
    "`sightline read`": () => run(["read", "index.ts:2147"], "resetLSPService"),
    "`sightline search`": () => run(["search", "reset", "lsp", "service"], "resetLSPService"),
    "`sightline trace`": () => run(["trace", "clients/lsp/index.ts", "resetLSPService"], "index.ts"),
    "The hook after a read": () =>
      hook({ hook_event_name: "PostToolUse", tool_name: "Read", tool_input: { file_path }, tool_response: lines }),
  };
  const linesOf = async (named) => {
    const all = [() => stage.run(process.execPath, ["-e", "0"], {}), ...Object.values(named)];
    await medians(3, all);
    const [node, ...times] = await medians(stage.rounds * RUNS_A_ROUND, all);
    return Object.keys(named).map((what, at) => ratioLine(`${what}, warm`, times[at], "`node -e 0`", node, 3));
  };
  const editing = { "The hook before an edit": announceEdit, "The hook after an edit": finishEdit };
  return [...(await linesOf(works)), ...(await linesOf(editing))];
}

export async function again(stage) {
  const cwd = stage.copyOf(stage.corpus, /./);
  let run;
  const startAfresh = async () => {
    await stage.closeAll();
    run = commandsIn(stage, cwd);
  };
  const references = () => run(["nav", "references", "clients/lsp/index.ts", "resetLSPService"], "index.ts");
  const check = () => run(["check"], "problem", { codes: [1] });
  const change = () => appendFileSync(path.join(cwd, "clients/lsp/index.ts"), "\nconsole.log(1);\n");
  const [, first, second] = await medians(stage.rounds, [startAfresh, references, references]);
  const [, firstCheck, , secondCheck] = await medians(stage.rounds, [startAfresh, check, change, check]);
  return [
    ratioLine("`sightline nav references`, a second time", second, "the first", first, 0.1),
    ratioLine("`sightline check` after a change to one file", secondCheck, "the first", firstCheck, 0.2),
  ];
}
