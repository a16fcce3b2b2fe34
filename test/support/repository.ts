import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { project } from "./project.js";

export const git = (cwd, ...args) =>
  execFileSync("git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
  }).trim();

/** A project whose files are committed on `main`. */
export function repository(files) {
  const workspace = project(files);
  const { root } = workspace;
  const commit = () => {
    git(root, "add", "--all");
    git(root, "commit", "--message", "work");
  };
  git(root, "init", "--initial-branch", "main");
  commit();
  return Object.assign(workspace, {
    commit,
    git: (...args) => git(root, ...args),
    remove: (file) => rmSync(path.join(root, file)),
    replace(file, old, text) {
      const before = readFileSync(path.join(root, file), "utf8");
      if (!before.includes(old)) throw new Error(`${file} lacks ${old}`);
      workspace.write({ [file]: before.replace(old, () => text) });
    },
    impact: (args = {}) => workspace.json("impact", args, { oneShot: true }),
  });
}

export const pathsOf = (places) => places.map((place) => place.path);
export const changesOf = ({ changed }) =>
  changed.map(({ path, handle, change }) => `${change} ${path} ${handle}`.trim());
