import { chmodSync, existsSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { History } from "../../src/index/history.js";
import { project } from "../support/project.js";

test("a project that is not trusted cannot supply git", async () => {
  const { root, engine } = project({ "bin/git": '#!/bin/sh\n: > "$0.ran"\n' });
  chmodSync(path.join(root, "bin/git"), 0o755);
  vi.stubEnv("PATH", `${path.join(root, "bin")}${path.delimiter}${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  await new History(engine.workspace).changes();
  expect(existsSync(path.join(root, "bin/git.ran"))).toBe(false);
});
