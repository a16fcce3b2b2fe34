// What the Claude Code and Kimi Code plugins run. A host copies a plugin without building it,
// so this file stands alone and hands over to the installed `sightline`.
// Importing these would cost a hook a tenth of its time.
const builtin = (name) => process.getBuiltinModule?.(name) ?? import(name);
const { existsSync, realpathSync } = await builtin("node:fs");
const path = await builtin("node:path");
const { fileURLToPath, pathToFileURL } = await builtin("node:url");

const MAIN = path.join("dist", "hosts", "cli", "main.js");
const pluginFolder = fileURLToPath(new URL("..", import.meta.url));
const args = process.argv.slice(2);

function* candidates() {
  for (const folder of (process.env.PATH ?? "").split(path.delimiter).filter(path.isAbsolute)) {
    // On Windows npm puts a batch file on PATH, with the package beside it.
    yield path.join(folder, ...(process.platform === "win32" ? ["node_modules", "sightline", MAIN] : ["sightline"]));
  }
  if (existsSync(path.join(pluginFolder, "node_modules"))) yield path.join(pluginFolder, MAIN);
}

async function handOver(program) {
  const { spawn } = await import("node:child_process");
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
else if (args[0] === "hook" && realpathSync(installed).endsWith(MAIN)) await import(pathToFileURL(installed).href);
else await handOver(installed);
