// A server reads whatever a file imports, so its words must not repeat what may not be read.
import { expect, test } from "vitest";
import { project, scratchFolder, writeFiles } from "../support/project.js";
import { useQuickServer } from "../support/servers.js";
import { answerOf } from "../whole/every-tool.js";

const SECRETS = '/** The key is hunter2. */\nexport const KEY = "hunter2";\nexport const PIN = 271828;\n';

test.each(["outside", "denied"])("no answer repeats the constants of a file that is %s", async (kind) => {
  useQuickServer({ deny: ["private.ts"] });
  const outside = scratchFolder();
  writeFiles(outside, { "keys.ts": SECRETS });
  const module = kind === "outside" ? `${outside}/keys` : "./private";
  const source = `import * as keys from "${module}";\nexport const copy = [keys.KEY, keys.PIN] as const;\nconst wrong: 1 = keys.KEY;\nconst own = "mine";\nkeys.KEY;\n`;
  const workspace = project({
    "tsconfig.json": "{}",
    "private.ts": SECRETS,
    "a.ts": source,
    "b.ts": 'import { copy } from "./a";\nconst again = copy;\n',
  });
  const nav = (operation, args) => answerOf(workspace, "lsp_navigation", { operation, ...args });
  const answers = [await answerOf(workspace, "diagnostics", { paths: ["a.ts"], sources: ["lsp"] })];
  expect(answers[0].result.findings[0].message).toBe("Type '…' is not assignable to type '1'.");
  for (const text of [{ source, language: "ts" }, { path: "a.ts" }]) {
    for (const symbol of ["copy", "KEY", "PIN"]) answers.push(await nav("hover", { ...text, line: 2, symbol }));
    answers.push(await nav("completion", { ...text, line: 5, column: 6 }));
  }
  answers.push(await nav("hover", { path: "b.ts", symbol: "again" }));
  for (const answer of answers) expect.soft(JSON.stringify(answer)).not.toMatch(/hunter2|271828/);
  expect((await nav("hover", { path: "a.ts", symbol: "own" })).text).toBe('const own: "mine"');
});
