import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { testWith } from "./programs.js";
import { scratchFolder } from "./project.js";

/** pi needs Node 22. Under an older one, SIGHTLINE_TEST_NODE can name the program that runs it. */
export const NEW_NODE =
  Number.parseInt(process.versions.node, 10) >= 22 ? process.execPath : process.env.SIGHTLINE_TEST_NODE;
export const testWithPi = testWith("Node 22 for pi", NEW_NODE !== undefined);

export const PI = packagePath("node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
const MODEL = ["-e", packagePath("test/support/scripted-model.ts"), "--provider", "scripted", "--model", "model"];

/**
 * The real pi, offline in a scratch home, with this package and the scripted model. `args` come before ours.
 * Given a `home`, it loads what is installed there instead of this package.
 */
export function startPi(cwd, args = [], { home } = {}) {
  const { PATH, SIGHTLINE_CONFIG_DIR, SIGHTLINE_CACHE_DIR } = process.env;
  const env = { PATH, SIGHTLINE_CONFIG_DIR, SIGHTLINE_CACHE_DIR, HOME: home ?? scratchFolder(), PI_OFFLINE: "1" };
  const child = spawn(NEW_NODE, [PI, "--mode", "rpc", ...args, ...(home ? [] : ["-e", packagePath()]), ...MODEL], {
    cwd,
    env,
  });
  const closed = once(child, "close");
  /** Every record that pi has printed. A line that is not JSON, such as console output, fails the test. */
  const records = [];
  const arrivals = new EventEmitter();
  let [unfinished, stderr] = ["", ""];
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  child.stdout.setEncoding("utf8").on("data", (chunk) => {
    const lines = (unfinished + chunk).split("\n");
    unfinished = lines.pop();
    for (const record of lines.map((line) => JSON.parse(line))) {
      records.push(record);
      arrivals.emit(record.type, record);
    }
  });

  /** Sends an RPC command, and gives the records up to the first of the type `until`. */
  async function send(command, until = "response") {
    const from = records.length;
    child.stdin.write(`${JSON.stringify(command)}\n`);
    if (await Promise.race([once(arrivals, until).then(() => false), closed])) throw new Error(`pi ended: ${stderr}`);
    return records.slice(from);
  }
  const run = (turns) => send({ type: "prompt", message: JSON.stringify(turns) }, "agent_settled");
  async function quit() {
    child.stdin.end();
    const [code] = await closed;
    return { code, stderr };
  }
  onTestFinished(quit);

  return {
    pid: child.pid,
    records,
    send,
    quit,
    /** Has the model make the calls of each turn, as `[tool, arguments]`. Gives their results in order. */
    async turns(...turns) {
      const results = messagesOf(await run(turns)).filter(({ role }) => role === "toolResult");
      return results.map(({ content, details, isError }) => ({ text: textOf(content), details, isError }));
    },
    async call(tool, toolArgs) {
      return (await this.turns([[tool, toolArgs]]))[0];
    },
    systemPrompt: async () => textOf(messagesOf(await run([])).at(-1).content),
  };
}

const messagesOf = (records) => records.filter(({ type }) => type === "message_end").map(({ message }) => message);
const textOf = (content) => content.map((part) => part.text).join("\n");
