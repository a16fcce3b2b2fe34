// What the Claude Code and Kimi Code plugins run. A host copies a plugin without building it,
// so this file stands alone and hands over to the installed `sightline`.
const { existsSync, realpathSync } = require("node:fs");
const path = require("node:path");

const MAIN = path.join("dist", "bundle", "sightline.cjs");
const pluginFolder = path.dirname(__dirname);
const args = process.argv.slice(2);

function* candidates() {
  for (const folder of (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute)) {
    // On Windows npm puts a batch file on PATH, with the package beside it.
    yield path.join(folder, ...(process.platform === "win32" ? ["node_modules", "sightline", MAIN] : ["sightline"]));
  }
  if (existsSync(path.join(pluginFolder, "node_modules"))) yield path.join(pluginFolder, MAIN);
}

function handOver(program) {
  const { spawn } = require("node:child_process");
  const [command, ...before] = program.endsWith(MAIN) ? ["node", program] : [program];
  const child = spawn(command, [...before, ...args], { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => refuse(`Sightline did not start (${error.message})`));
  child.on("exit", (code) => process.exit(code ?? 1));
}

function refuse(problem) {
  process.stderr.write(`${problem}. In a clone of Sightline, run: npm ci && npm install --global .\n`);
  // Not 2, which from a hook would block the edit.
  process.exitCode = 1;
}

const installed = [...candidates()].find((candidate) => existsSync(candidate));
if (installed === undefined) refuse("Sightline is not installed, or not built");
// A hook runs around every edit and cannot afford a second start of Node. The server gets a process
// of its own, since a host may run this file inside its own binary, which cannot start language servers.
else if (args[0] === "hook" && realpathSync(installed).endsWith(MAIN)) require(installed);
else handOver(installed);
