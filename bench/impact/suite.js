// Runs a project's whole suite, and gives the test files that fail.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { scratchFolder } from "../support.js";

const LONGEST_RUN_MS = 120_000;
/** As vitest, jest and pytest print it. */
const FAILURE = /^\s*(?:FAIL|FAILED|ERROR) +(?:\|\S+\| +)?([^\s:]+)/gm;

function run(command, cwd) {
  const options = { cwd, shell: true, encoding: "utf8", timeout: LONGEST_RUN_MS, maxBuffer: 2 ** 30 };
  const result = spawnSync(command, options);
  if (result.error) throw new Error(`${command} did not finish (${result.error.code}); give each test less time`);
  return result;
}

export function failingFiles(root, command, tests) {
  if (command.startsWith("go test")) return failingGoFiles(root, command.slice("go test".length), tests);
  const { stdout, stderr, status } = run(command, root);
  const named = new Set([...`${stdout}\n${stderr}`.matchAll(FAILURE)].map(([, file]) => file));
  const failing = [...named].filter((file) => existsSync(path.join(root, file)));
  // A suite that cannot even start names no file.
  return status !== 0 && failing.length === 0 ? tests : failing;
}

let binaries;

/** A panic ends a package's whole run, so each file's tests run alone. `flags` are the test binary's. */
function failingGoFiles(root, flags, tests) {
  const textOf = (file) => readFileSync(path.join(root, file), "utf8");
  binaries ??= scratchFolder();
  return [...new Set(tests.map((file) => path.dirname(file)))].flatMap((folder) => {
    const cwd = path.join(root, folder);
    const own = tests.filter((file) => path.dirname(file) === folder);
    // Named as `go test` names it, which some tests rely on.
    const binary = path.join(binaries, `${/^package (\w+?)(_test)?$/m.exec(textOf(own[0]))[1]}.test`);
    const build = run(`go test -c -vet=off -ldflags=-w -o ${binary}`, cwd);
    if (build.status !== 0) throw new Error(build.stderr);
    return own.filter((file) => {
      const names = textOf(file).match(/(?<=^func )(Test|Example|Fuzz)\w*/gm) ?? [];
      return run(`${binary} -test.timeout=10s -test.run='^(${names.join("|")})$' ${flags}`, cwd).status !== 0;
    });
  });
}
