import { expect, test } from "vitest";
import { codeBlocks, page } from "../support/manual.js";
import { freshClone, run } from "./support.js";

test("the README's command to try it works in a fresh clone, and prints what the README shows", async () => {
  const readme = page("README.md");
  const [, command] = codeBlocks(readme, "sh");
  const shown = codeBlocks(readme, "console")
    .find((block) => block.includes("$ sightline report"))
    .replace(/^\$ .*\n/gm, "");
  expect(shown).toContain("captures ctx.ui");
  expect(await run("sh", ["-ec", command], { cwd: await freshClone() })).toContain(shown);
});
