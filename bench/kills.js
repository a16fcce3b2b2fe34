// Kills a process at random moments while it writes and undoes the move of a folder, in a copy of a project.
// After each kill the command starts anew, and every file must then be as before the move, or every file as after it.
// Usage: node bench/kills.js FOLDER FROM TO [KILLS]
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { undoLatest, writePlan } from "../dist/change/writer/writer.js";
import { Fence } from "../dist/workspace/fence.js";
import { SourceFile } from "../dist/workspace/source-file.js";

const BINARY = fileURLToPath(new URL("../dist/bundle/sightline.cjs", import.meta.url));
const { signal } = new AbortController();

/** Planning takes far longer than writing, so the victim is given the plan, and does nothing but write. */
async function victim({ root, plan }) {
  const revived = (file) => file && new SourceFile(file.path, file.absolute, file.text);
  const files = plan.files.map((each) => ({ ...each, before: revived(each.before), after: revived(each.after) }));
  const fence = new Fence([root]);
  await import("../dist/index/database.js");
  process.send("ready");
  for (;;) {
    await writePlan(fence, { ...plan, files }, signal);
    await undoLatest(fence, false, signal);
  }
}

async function measure(folder, from, to, kills = "200") {
  const { copyOf, open, stateOf } = await import("./support.js");
  const { withCall } = await import("../dist/engine/call.js");
  const { planFileMove } = await import("../dist/change/move/move-file.js");
  const root = copyOf(folder);
  const { engine } = open(root);
  const { fence } = engine.workspace;
  const plan = await withCall(engine, {}, (call) => planFileMove(call, from, to));
  await engine.dispose();
  const before = stateOf(root);
  let started = performance.now();
  await writePlan(fence, plan, signal);
  const writeMs = performance.now() - started;
  const after = stateOf(root);
  started = performance.now();
  await undoLatest(fence, false, signal);
  const roundMs = writeMs + performance.now() - started;

  const tally = { files: plan.files.length, kills: 0, mixedAtKill: 0, rolledBack: 0, mixedAfterStart: 0, unsaid: 0 };
  for (; tally.kills < Number(kills) && tally.mixedAfterStart === 0; tally.kills++) {
    const child = fork(fileURLToPath(import.meta.url));
    const exited = once(child, "exit");
    child.send({ root, plan });
    await once(child, "message");
    await sleep(Math.random() * roundMs);
    child.kill("SIGKILL");
    if ((await exited)[1] !== "SIGKILL") throw new Error("the writer ended by itself");
    const wasMixed = ![before, after].includes(stateOf(root));
    const { stdout } = spawnSync(process.execPath, [BINARY, "--root", root, "grep", "no such text"], {
      encoding: "utf8",
    });
    const [state, isSaid] = [stateOf(root), stdout.includes("rolled back")];
    tally.mixedAtKill += Number(wasMixed);
    tally.rolledBack += Number(isSaid);
    tally.unsaid += Number(wasMixed && !isSaid);
    if (state === after) await undoLatest(fence, false, signal);
    else if (state !== before) tally.mixedAfterStart++;
  }
  console.table([tally]);
  process.exitCode = Number(tally.mixedAfterStart + tally.unsaid > 0);
}

if (process.send) process.once("message", victim);
else await measure(...process.argv.slice(2));
