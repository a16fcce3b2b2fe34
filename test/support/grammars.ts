import { Languages } from "../../src/languages/languages.js";
import { remember } from "../../src/model/collections.js";
import { Grammar } from "../../src/syntax/grammar.js";
import { startRuntime } from "../../src/syntax/runtime.js";
import { compileGrammar } from "../../src/syntax/wasm.js";

export const runtime = await startRuntime();
const grammars = new Map();

export const languages = new Languages();

/** A real grammar in this thread. An optional one may not be installed. */
export function grammarOf(name) {
  return remember(grammars, name, () => {
    const language = languages.named(name);
    const wasm = compileGrammar(language);
    return wasm.ok ? new Grammar(runtime, language, wasm.value) : undefined;
  });
}
