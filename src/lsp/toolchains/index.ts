// What a server needs of its language's toolchain, found without running anything of the project.
import path from "node:path";
import type { Launch } from "../launch.js";
import { clang } from "./clang.js";
import { java, jvm } from "./java.js";
import { ask, type Prepared, withEnv } from "./probe.js";
import { python } from "./python.js";

export function withToolchain(launch: Launch): Prepared {
  const { toolchain, socket } = launch.server;
  return toolchain && !socket ? { clang, go, java, jvm, python }[toolchain](launch) : { launch };
}

/** The server runs `go` inside the project, so the real one must come before a version manager's. */
function go(launch: Launch): Prepared {
  const [home] = launch.trusted ? [] : ask(launch, ["go"], ["env", "GOROOT"]);
  return { launch: withEnv(launch, home ? { PATH: path.join(home, "bin") + path.delimiter + launch.env.PATH } : {}) };
}
