import { expect } from "vitest";
import { testWith } from "../support/programs.js";
import { project } from "../support/project.js";

testWith("gopls")("a server does not refute `go f()` for knowing `f`", async () => {
  const workspace = project({
    "go.mod": "module shop\n\ngo 1.22\n",
    "a.go": "package shop\n\nfunc reload() {}\n\nfunc start() { go reload() }\n",
  });
  const args = { path: "a.go", symbol: "reload", direction: "retention", semantic: "wait" };
  const { retention } = await workspace.json("trace", args);
  expect(retention.flatMap(({ hops }) => hops.map(({ step, state }) => `${step} ${state}`))).toEqual(["go unchecked"]);
});
