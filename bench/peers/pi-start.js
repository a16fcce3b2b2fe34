// What the extension adds to the time from pi's spawn to its first answer.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { packagePath } from "../../dist/workspace/package.js";
import { duration, limitLine, timed } from "./measure.js";

const PI = packagePath("node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
/** The difference is small beside the two times, and smaller than their noise: it is taken between the fastest of many. */
const STARTS_A_ROUND = 7;

export async function pi(stage) {
  const node = Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : process.env.SIGHTLINE_TEST_NODE;
  if (!node) throw new Error("pi needs Node 22: run under it, or name it in SIGHTLINE_TEST_NODE");
  const env = { ...stage.freshEnv(), PI_OFFLINE: "1" };
  const starter = (flags) => async () => {
    const options = { cwd: stage.corpus, env, stdio: ["pipe", "pipe", "ignore"] };
    const child = spawn(node, [PI, "--mode", "rpc", "--no-session", ...flags], options);
    const ended = once(child, "close");
    stage.onClose(() => {
      child.stdin.end();
      child.stdout.resume();
      return ended;
    });
    child.stdin.write(`${JSON.stringify({ type: "get_state" })}\n`);
    for await (const line of createInterface({ input: child.stdout })) if (JSON.parse(line).type === "response") return;
    throw new Error("pi ended without an answer");
  };
  const [extended, alone] = [[], []];
  for (let start = 0; start < stage.rounds * STARTS_A_ROUND; start++) {
    extended.push(await timed(starter(["-e", packagePath()])));
    await stage.closeAll();
    alone.push(await timed(starter([])));
    await stage.closeAll();
  }
  const [slower, floor] = [Math.min(...extended), Math.min(...alone)];
  return [limitLine("Added to pi's start", slower - floor, "ms", 50, `pi alone: ${duration(floor)}`)];
}
