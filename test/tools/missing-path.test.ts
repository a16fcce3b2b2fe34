import { expect, test } from "vitest";
import { project } from "../support/project.js";

test("the end of a path, as a stack trace gives it, is answered with the whole", async () => {
  const names = ["src/main/Reader.java", "src/main/MyReader.java", ..."abcde"].map((name) =>
    name.replace(/^.$/, "$&/mod.rs"),
  );
  const workspace = project(Object.fromEntries(names.map((name) => [name, ""])));
  const read = (path) => workspace.json("read_enclosing", { path, line: 1 });
  await expect(read("Reader.java")).rejects.toThrow("Reader.java does not exist. Did you mean src/main/Reader.java?");
  await expect(read("mod.rs")).rejects.toThrow("Did you mean a/mod.rs or b/mod.rs or c/mod.rs, or one of 2 more?");
  await expect(read("Writer.java")).rejects.toThrow("Paths start from");
});
