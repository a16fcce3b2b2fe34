// The functions, methods and types that Universal Ctags finds in files, by name and line.
import { execFileSync } from "node:child_process";

const KINDS = {
  Go: "func methodSpec struct interface type talias",
  Rust: "function method struct enum interface typedef macro",
  Java: "method class interface enum annotation",
  C: "function struct union enum typedef",
  "C#": "method class interface struct enum",
  Kotlin: "method class interface object",
  PHP: "function class interface trait",
  Python: "function member class",
  Ruby: "method singletonMethod class module",
  "C++": "function class struct union enum typedef",
};

/** Without scope, spaces or a macro's arguments: Ctags calls every `TEST(Suite, Case)` just `TEST`. */
export const bareName = (name) => name.replace(/\s+|\(.+\)$/g, "").replace(/^(?:\w+(?:::|\.))+/, "");

export function ctagsDefinitions(language, paths) {
  const options = ["--options=NONE", "--quiet", "--output-format=json", "--fields=+nK", "--sort=no", "-L", "-"];
  const output = execFileSync("ctags", [...options, `--language-force=${language}`], {
    input: paths.join("\n"),
    encoding: "utf8",
    maxBuffer: Number.POSITIVE_INFINITY,
    stdio: "pipe",
  });
  const found = Object.fromEntries(paths.map((path) => [path, []]));
  for (const json of output.split("\n").filter(Boolean)) {
    const { path, name, line, kind } = JSON.parse(json);
    const isCompared = KINDS[language].split(" ").includes(kind) && !/^(__anon|<)/.test(name);
    if (isCompared) found[path].push(`${bareName(name)} ${line}`);
  }
  return found;
}
