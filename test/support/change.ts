import { lstatSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { project } from "./project.js";

/** Every file under a folder, by its path from there. */
export function filesIn(root, encoding = "utf8") {
  const names = readdirSync(root, { recursive: true }).filter((name) => lstatSync(path.join(root, name)).isFile());
  return Object.fromEntries(names.sort().map((name) => [name, readFileSync(path.join(root, name), encoding)]));
}

/** A project with short ways to change it. No type check runs unless a call asks for one. */
export function editable(files) {
  const workspace = project(files);
  return Object.assign(workspace, {
    read: (name) => readFileSync(path.join(workspace.root, name), "utf8"),
    now: (encoding?) => filesIn(workspace.root, encoding),
    edit: (edits, options = {}) =>
      workspace.json("edit_symbol", { edits: [edits].flat(), semantic: "off", ...options }),
    refactor: (operation, args = {}) => workspace.json("refactor", { operation, semantic: "off", ...args }),
  });
}
