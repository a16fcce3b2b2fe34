// Locates the toolchain that a server needs, without running project code.
import path from "node:path";
import type { Launch } from "../launch.js";
import { clang } from "./clang.js";
import { java, jvm } from "./java.js";
import { type Prepared, runProbe, withEnv } from "./probe.js";
import { python } from "./python.js";

export function withToolchain(launch: Launch): Prepared {
  const { toolchain, socket } = launch.server;
  return toolchain && !socket ? { clang, go, java, jvm, python }[toolchain](launch) : { launch };
}

/**
 * gopls runs `go` inside the project, where a version manager's shim could run project code. Put the real one first.
 */
function go(launch: Launch): Prepared {
  const [home] = launch.trusted ? [] : runProbe(launch, ["go"], ["env", "GOROOT"]);
  return { launch: withEnv(launch, home ? { PATH: path.join(home, "bin") + path.delimiter + launch.env.PATH } : {}) };
}
