import { expect } from "vitest";
import { startPi, testWithPi } from "../support/pi.js";
import { project } from "../support/project.js";

testWithPi("pi starts with the extension, survives a new session, and ends cleanly", async () => {
  const pi = startPi(project({ "a.txt": "one\n" }).root);
  expect((await pi.call("read", { path: "a.txt" })).text).toBe("one\n");
  await pi.send({ type: "new_session" });
  expect(await pi.systemPrompt()).toContain("read");
  expect(pi.records.filter(({ type }) => type === "extension_error" || type === "extension_ui_request")).toEqual([]);
  expect(await pi.quit()).toEqual({ code: 0, stderr: "" });
});
