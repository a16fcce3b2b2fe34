import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import path from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { packagePath } from "../../src/workspace/package.js";
import { NEW_NODE } from "../support/pi.js";
import { scratchFolder } from "../support/project.js";

/** The environment of a user's shell: without what `npm run` adds, such as this checkout's programs on PATH. */
const SHELL = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_(local_prefix|prefix|global_prefix))/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(path.delimiter),
};

/** Gives a program's output, and rejects if it fails. With `bare`, its environment is `env` alone. */
export async function run(command, args, { cwd, env, bare = false } = {}) {
  const running = promisify(execFile)(command, args, {
    cwd,
    env: bare ? env : { ...SHELL, ...env },
    maxBuffer: 2 ** 26,
  });
  running.child.stdin.end();
  const failed = (error) => Promise.reject(new Error(`${error.message}\n${error.stdout}`));
  return (await running.catch(failed)).stdout;
}

/** A PATH on which `node` is new enough for pi and the MCP tools. */
export const newNodePath = () => [path.dirname(NEW_NODE), SHELL.PATH].join(path.delimiter);

export async function freshClone() {
  const clone = path.join(scratchFolder(), "sightline");
  await run("git", ["clone", "--quiet", packagePath(), clone]);
  return clone;
}

/** Serves HTTP on a free port of loopback until the test ends, and gives its address. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}
