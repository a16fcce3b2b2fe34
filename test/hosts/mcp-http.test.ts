import { once } from "node:events";
import { request } from "node:http";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, test } from "vitest";
import { httpServer, newMcpClient, sightline } from "../support/cli.js";
import { project } from "../support/project.js";

const served = (env?) => httpServer(project({ "a.ts": "export function one() {}\n" }).root, env);

test("clients of both eras share one server on loopback", async () => {
  const { url, authorization, child } = await served();
  expect(url.hostname).toBe("127.0.0.1");
  const answers = [undefined, "2026-07-28"].map(async (protocol) => {
    const client = newMcpClient({ protocol });
    await client.connect(new StreamableHTTPClientTransport(url, { requestInit: { headers: { authorization } } }));
    return client.text("read_symbol", { path: "a.ts", symbol: "one" });
  });
  for (const answer of await Promise.all(answers)) expect(answer).toContain("export function one() {}");

  const second = await sightline(["mcp", "--http", url.port]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining("EADDRINUSE") });
  child.kill("SIGINT");
  expect(await once(child, "close")).toEqual([130, null]);
});

test("a request needs the token, and a local Host and Origin", async () => {
  const { url, authorization: announced } = await served({ SIGHTLINE_TOKEN: "chosen" });
  expect(announced).not.toContain("chosen");
  // Every request goes to the server's own address; only its headers differ.
  const statusWith = async (headers, path = url.pathname) => {
    const common = { "content-type": "application/json", accept: "application/json, text/event-stream" };
    const sent = request(url, { method: "POST", path, headers: { ...common, ...headers } });
    const [response] = await once(sent.end('{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'), "response");
    return response.resume().statusCode;
  };
  const authorization = "Bearer chosen";
  expect(await statusWith({ authorization })).toBe(200);
  expect(await statusWith({ authorization, origin: "http://localhost:3000" })).toBe(200);
  expect(await statusWith({})).toBe(401);
  expect(await statusWith({ authorization: "Bearer chose" })).toBe(401);
  expect(await statusWith({ authorization, origin: "https://site.invalid" })).toBe(403);
  expect(await statusWith({ authorization, host: "site.invalid" })).toBe(403);
  expect(await statusWith({ authorization }, "/other")).toBe(404);
});
