// The one fixture format: several files, markers and expected text. See docs/internals/testing.md.
import { readFileSync } from "node:fs";
import { packagePath } from "../../src/workspace/package.js";

const HEADER = /^-- (.+) --\n/m;
const MARKER = /«([\w.-]+)»/g;

/** Splits a fixture into its comment and its sections, each under a `-- title --` line. */
export function sectionsOf(text) {
  const [comment, ...rest] = text.split(new RegExp(HEADER, "gm"));
  const sections = [];
  for (let at = 0; at < rest.length; at += 2) sections.push({ title: rest[at], body: rest[at + 1] });
  return { comment, sections };
}

/** A section titled `$ tool {arguments}` holds the text that the call must give. */
export const isCall = ({ title }) => title.startsWith("$ ");

/** One titled `= view path` holds a view of that file's facts. Any other section is a file. */
export const isView = ({ title }) => title.startsWith("= ");

/** Takes the `«name»` markers out of the files, and notes where each stood. */
export function withoutMarkers(marked) {
  const files = {};
  const markers = {};
  for (const [path, content] of Object.entries(marked)) {
    if (typeof content !== "string") {
      files[path] = content;
      continue;
    }
    let removed = 0;
    files[path] = content.replace(MARKER, (marker, name, at) => {
      const before = content.slice(0, at).replace(MARKER, "").split("\n");
      markers[name] = { path, line: before.length, column: before.at(-1).length + 1, offset: at - removed };
      removed += marker.length;
      return "";
    });
  }
  return { files, markers };
}

/** The files of a fixture's text, markers still in. */
export function filesOf(text) {
  const files = sectionsOf(text).sections.filter((section) => !isCall(section) && !isView(section));
  return Object.fromEntries(files.map(({ title, body }) => [title, body]));
}

/** The files of `fixtures/<name>.txt`. */
export function fixture(name) {
  return filesOf(readFileSync(packagePath("fixtures", `${name}.txt`), "utf8"));
}
