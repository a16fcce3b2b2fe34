import { existsSync } from "node:fs";
import path from "node:path";
import { test } from "vitest";
import { compileGrammar } from "../../src/syntax/wasm.js";
import { packageJson } from "../../src/workspace/package.js";

export function isOnPath(program) {
  return (process.env.PATH ?? "").split(path.delimiter).some((folder) => existsSync(path.join(folder, program)));
}

/** `test` for one that needs an outside program: skipped by name where that is absent, but never in CI. */
export function testWith(program, present = isOnPath(program)) {
  return (name, body) => test.skipIf(!present && !process.env.CI)(`${name} (needs ${program})`, body);
}

/** `test` for a language whose grammar may be an optional peer. */
export function testWithGrammar(language) {
  const isOptional = language.wasm.package in packageJson("package.json").peerDependencies;
  return isOptional ? testWith(language.wasm.package, compileGrammar(language).ok) : test;
}
