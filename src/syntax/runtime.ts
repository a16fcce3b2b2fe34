import { Parser } from "web-tree-sitter";

/** Views of the memory of tree-sitter's WASM module. It replaces them when it grows. */
export interface Runtime {
  HEAPU8: Uint8Array;
  HEAPU16: Uint16Array;
  HEAPU32: Uint32Array;
}

/** Call this once in each thread. */
export async function startRuntime(): Promise<Runtime> {
  // Emscripten turns the options object into the module.
  const runtime = {};
  await Parser.init(runtime);
  return runtime as Runtime;
}
