// What each host does with a real language server: shares it, reports and cancels the wait for it, and ends it.
import { expect, test } from "vitest";
import { mcpClient } from "../support/cli.js";
import { startPi, testWithPi } from "../support/pi.js";
import { withNotedServer } from "../support/servers.js";

const HOVER = ["lsp_navigation", { operation: "hover", path: "a.ts", symbol: "one" }];

test("an MCP call reports progress and can be cancelled, and the server's end ends what it started", async () => {
  const { root, started, living } = withNotedServer(600);
  const client = await mcpClient(["--root", root]);
  const stop = new AbortController();
  const steps = [];
  const waiting = client.text(...HOVER, { signal: stop.signal, onprogress: (step) => steps.push(step) });
  await expect.poll(started, { timeout: 60_000 }).toHaveLength(1);
  await expect.poll(() => steps[0]).toMatchObject({ progress: 1, message: expect.stringContaining("language server") });
  stop.abort();
  await expect(waiting).rejects.toThrow();
  expect(await client.text("read_symbol", { path: "a.ts", symbol: "one" })).toContain("function one");
  expect(living()).toEqual(started());
  await client.close();
  await expect.poll(living, { timeout: 20_000 }).toEqual([]);
});

testWithPi("pi keeps one server across sessions, shows it in the footer, and ends it at exit", async () => {
  const { root, started, living } = withNotedServer();
  const pi = startPi(root);
  expect((await pi.call(...HOVER)).text).toContain("one(): void");
  await pi.send({ type: "new_session" });
  expect((await pi.call(...HOVER)).text).toContain("one(): void");
  expect(started()).toHaveLength(1);
  expect(pi.records.findLast(({ method }) => method === "setStatus").statusText).toMatch(/typescript\S* ready/);
  await pi.quit();
  expect(living()).toEqual([]);
});
