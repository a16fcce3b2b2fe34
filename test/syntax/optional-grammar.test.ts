import { expect, test } from "vitest";
import { Languages } from "../../src/languages/languages.js";
import { compileGrammar } from "../../src/syntax/wasm.js";

test("an optional grammar that is absent names the command that installs it", () => {
  const { name, wasm } = new Languages().named("ocaml");
  expect(compileGrammar({ name, wasm: { ...wasm, path: "absent.wasm" } })).toEqual({
    ok: false,
    reason: expect.stringMatching(
      /^the ocaml grammar .* is not installed; .*`npm install -P tree-sitter-ocaml@[\d.]+`/,
    ),
  });
});
