import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Language, WasmSource } from "../languages/language.js";
import { messageOf } from "../model/errors.js";
import type { Outcome } from "../model/result.js";
import { packageJson, packagePath } from "../workspace/package.js";

const TIERING_FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/** Compiles a grammar, if its bytes are the ones that its `language.json` pins. */
export function compileGrammar({ name, wasm }: Pick<Language, "name" | "wasm">): Outcome<WebAssembly.Module> {
  const file = locate(wasm);
  const fix = wasm.package ? installAdvice(wasm.package) : `correct grammars.${name} in your settings`;
  if (!file) return { ok: false, reason: `the ${name} grammar ${wasm.path} is not installed; ${fix}` };
  const bytes = readFileSync(file);
  const actual = createHash("sha256").update(bytes).digest("hex");
  const refused = (why: string) => ({ ok: false, reason: `the ${name} grammar was refused: ${why}; ${fix}` }) as const;
  if (actual !== wasm.sha256) return refused(`its SHA-256 is ${actual}, not ${wasm.sha256}`);
  try {
    return { ok: true, value: compileUnoptimised(bytes) };
  } catch (error) {
    return refused(messageOf(error));
  }
}

/** A grammar that is too large for everyone is an optional peer, of the version whose hash is pinned. */
function installAdvice(name: string): string {
  const version = packageJson<{ peerDependencies: Record<string, string> }>("package.json").peerDependencies[name];
  return version
    ? `it is optional: run \`npm install -P ${name}@${version}\` where Sightline is installed, with -g if that is global`
    : `install ${name}`;
}

function locate({ package: name, path: file }: WasmSource): string | undefined {
  // The build copies most grammars into `dist`. A package's `exports` may hide its WASM from `resolve`.
  const folders = name && [
    packagePath("dist", "grammars"),
    ...(createRequire(import.meta.url).resolve.paths(name) ?? []),
  ];
  const candidates = folders ? folders.map((folder) => path.join(folder, name, file)) : [file];
  return candidates.find((candidate) => statSync(candidate, { throwIfNoEntry: false })?.isFile());
}

/** V8's optimiser needs gigabytes for some grammars, so it is turned off for this compilation only. */
function compileUnoptimised(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const flags = process.versions.bun ? [] : TIERING_FLAGS;
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}
