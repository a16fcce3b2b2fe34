// The protocol's own checkers, which .ci/run installs and puts on PATH.
import { request } from "node:http";
import { expect, test } from "vitest";
import { TOOLS } from "../../src/tools/registry.js";
import { BINARY, httpServer } from "../support/cli.js";
import { project, scratchFolder } from "../support/project.js";
import { newNodePath, run, serve } from "./support.js";

/** The other scenarios need resources, prompts, logging, or tools with given names and answers. */
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-error",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const inScratch = () => ({ cwd: scratchFolder(), env: { PATH: newNodePath(), HOME: scratchFolder() } });

test("the schemas pass the Inspector's strict check", async () => {
  const args = ["--cli", BINARY, "mcp", "--method", "tools/list", "--strict"];
  const { tools } = JSON.parse(await run("mcp-inspector", args, inScratch()));
  expect(tools).toHaveLength(TOOLS.filter(({ writes }) => !writes).length);
});

test("the HTTP server passes the conformance scenarios of a tools server", async () => {
  const { url, authorization } = await httpServer(project({ "a.txt": "" }).root);
  // The suite cannot send a token, so a relay adds it and leaves every other header as it is.
  const relay = await serve((incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
    const onward = request(url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", (error) => outgoing.destroy(error)));
  });
  for (const scenario of SCENARIOS) {
    const args = ["server", "--url", `${relay}/mcp`, "--scenario", scenario];
    expect(await run("conformance", args, inScratch()), scenario).toMatch(/Passed: \d+\/\d+, 0 failed/);
  }
});
