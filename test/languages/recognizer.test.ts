import { expect, test } from "vitest";
import { Languages } from "../../src/languages/languages.js";
import { Recognizer } from "../../src/languages/recognizer.js";
import { packageJson } from "../../src/workspace/package.js";
import { SourceFile } from "../../src/workspace/source-file.js";

test.each([
  ["src/App.TSX", "", "tsx"],
  ["types.d.ts", "", "typescript"],
  ["lib.js/notes", "", undefined],
  ["sconstruct", "", "python"],
  ["tsconfig.build.json", "", "jsonc"],
  ["package.json", "", "json"],
  ["bin/tool", "#!/usr/bin/python3.12 -u\n", "python"],
  ["bin/tool", "#!/usr/bin/env node\r\n", "javascript"],
  ["bin/tool.cgi", "#! /usr/bin/env -S deno run --allow-read\n", "typescript"],
  ["tool.ts", "#!/usr/bin/env node\n", "typescript"],
  ["lang/app_de.ts", '<?xml version="1.0"?>\n<!DOCTYPE TS>\n', undefined],
  ["cast.ts", "<Shape>found;\n", "typescript"],
  ["bin/tool", "#!/usr/bin/env unheard-of\n", undefined],
  ["notes", "see\n#!/usr/bin/env node\n", undefined],
])("%s holding %j is %s", (path, text, language) => {
  expect(new Languages().of(new SourceFile(path, `/${path}`, text))?.name).toBe(language);
});

test("the longest ending wins, and a shared one goes by the text", () => {
  const recognizer = new Recognizer();
  recognizer.add("plain", { extensions: [".h"] });
  recognizer.add("other", { extensions: [".in.h"], sharedExtensions: { ".h": "^class " } });
  expect(recognizer.byPath("a.b.IN.h")).toBe("other");
  expect(recognizer.byText("a.H", "int a;\nclass A;")).toBe("other");
  expect(recognizer.byText("a.h", "int a;")).toBe("plain");
});

test("no two built-in languages claim the same ending, name or interpreter", () => {
  const claims = new Languages().names.flatMap((name) => {
    const { extensions = [], fileNames = [], interpreters = [] } = packageJson("grammars", name, "language.json");
    return [
      ...new Set(
        [...extensions, ...fileNames, ...interpreters.map((each) => `#!${each}`)].map((each) => each.toLowerCase()),
      ),
    ];
  });
  expect(claims.filter((claim, index) => claims.indexOf(claim) !== index)).toEqual([]);
});
