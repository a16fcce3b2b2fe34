#!/usr/bin/env node
// An old Node must be able to print the message below, so this file has no static imports and no new syntax.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) {
  const args = process.argv.slice(2);
  const [command, host] = args;
  // A hook runs around every read, and has no time to load the CLI.
  if (args.length === 2 && command === "hook" && (host === "claude" || host === "kimi")) {
    import("../hooks/hook.js").then(({ runHook }) => runHook(host));
  } else {
    import("./program.js").then(({ runCli }) => runCli(args));
  }
} else {
  process.stderr.write(`sightline needs Node 20.19 or 22.12 or later, and this is ${process.version}.\n`);
  process.exitCode = 1;
}
