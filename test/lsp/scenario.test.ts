// The servers that start quickly. The others are in test/slow.
import { expect, test } from "vitest";
import { testWith } from "../support/programs.js";
import { project } from "../support/project.js";
import { testScenario } from "./scenario.js";

testScenario(test, "typescript-language-server", "typescript");
testScenario(test, "typescript-native", "typescript");
testScenario(testWith("pyright-langserver"), "pyright", "python");
testScenario(testWith("gopls"), "gopls", "go");
testScenario(testWith("clangd"), "clangd", "c");
testScenario(testWith("bash-language-server"), "bash-language-server", "bash");
testScenario(testWith("yaml-language-server"), "yaml-language-server", "yaml");
testScenario(testWith("lua-language-server"), "lua-language-server", "lua");

testWith("clangd")(
  "uses that lead to a body which the server has only just read are not taken for namesakes",
  async () => {
    const user = (name) => `#include <stdlib.h>\n#include "lib.h"\nint ${name}(void) { return greet(); }\n`;
    const workspace = project({
      "lib.h": "int greet(void);\n",
      "lib.c": '#include "lib.h"\nint greet(void) { return 1; }\n',
      ...Object.fromEntries([..."abcxyz"].map((name) => [`${name}.c`, user(name)])),
    });
    const answer = await workspace.json("lsp_navigation", { operation: "references", path: "lib.h", symbol: "greet" });
    expect(answer).toMatchObject({ status: "complete", total: 8 });
  },
);
