import { expect, test } from "vitest";
import { sightline } from "../support/cli.js";
import { project, scratchFolder } from "../support/project.js";

test.each([
  [[], "Usage: sightline"],
  [["reprot", "a.ts"], "Did you mean report?"],
  [["report"], "missing required argument 'path'"],
  [["grep", "a", "--limit", "few"], "Give a whole number"],
  [["grep", "a", "--format", "sarif"], 'grep has no format "sarif"'],
  [["call", "text_search", "{pattern"], "The arguments are not JSON"],
  [["call", "nothing_like_it"], "There is no tool named nothing_like_it"],
  [["grep", "a", "--root", "absent"], "is not a folder"],
  [["mcp", "--tools", "nothing_like_it"], "There is no tool named nothing_like_it"],
])("%j is a usage error", async (args, said) => {
  const { code, stdout, stderr } = await sightline(args, { cwd: project({ ".git": "" }).root });
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(said);
});

test("a folder with no marker is refused", async () => {
  const { code, stderr } = await sightline(["grep", "a"], { cwd: scratchFolder() });
  expect(code).toBe(2);
  expect(stderr).toMatch(/is in no project.*--root/);
});
