import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import type { Language, WasmSource } from "../languages/language.js";
import type { Outcome } from "../model/result.js";

const TIERING_FLAGS = ["wasm-dynamic-tiering", "wasm-tier-up", "wasm-lazy-compilation"];

/** Compiles a grammar, if its bytes are the ones that its `language.json` pins. */
export function compileGrammar({ name, wasm }: Pick<Language, "name" | "wasm">): Outcome<WebAssembly.Module> {
  const file = locate(wasm);
  if (!file) return { ok: false, reason: `the ${name} grammar is not installed; install ${wasm.package}` };
  const bytes = readFileSync(file);
  const actual = createHash("sha256").update(bytes).digest("hex");
  if (actual === wasm.sha256) return { ok: true, value: compileUnoptimised(bytes) };
  return { ok: false, reason: `the ${name} grammar was refused: its SHA-256 is ${actual}, not ${wasm.sha256}` };
}

function locate(wasm: WasmSource): string | undefined {
  // A package's `exports` may hide its WASM from `resolve`.
  const folders = createRequire(import.meta.url).resolve.paths(wasm.package) ?? [];
  return folders.map((folder) => path.join(folder, wasm.package, wasm.path)).find((file) => existsSync(file));
}

/** V8's optimiser needs gigabytes for some grammars. The flags are process-wide, so they are back in the same tick. */
function compileUnoptimised(bytes: Uint8Array<ArrayBuffer>): WebAssembly.Module {
  const flags = process.versions.bun ? [] : TIERING_FLAGS;
  for (const flag of flags) setFlagsFromString(`--no-${flag}`);
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    for (const flag of flags) setFlagsFromString(`--${flag}`);
  }
}
