#!/usr/bin/env node
// An old Node must get as far as the message: nothing is imported before it, and the syntax stays old.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19)) {
  import("./program.js").then(({ runCli }) => runCli(process.argv.slice(2)));
} else {
  process.stderr.write(`sightline needs Node 20.19 or 22.12 or later, and this is ${process.version}.\n`);
  process.exitCode = 1;
}
