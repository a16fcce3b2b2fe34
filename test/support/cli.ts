import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { packageJson, packagePath } from "../../src/workspace/package.js";

/** The built binary. */
export const BINARY = packagePath(packageJson("package.json").bin.sightline);

/** The test's environment, less what a coding agent around the test run may have set. */
export const hostEnvironment = (env = {}) => ({
  ...process.env,
  CLAUDE_PROJECT_DIR: "",
  FORCE_COLOR: undefined,
  ...env,
});

/** Starts `sightline`, and ends it with the test. */
export function startSightline(args, { cwd, env } = {}) {
  const child = spawn(process.execPath, [BINARY, ...args], { cwd, env: hostEnvironment(env) });
  onTestFinished(() => void child.kill());
  return child;
}

/** Runs `sightline` to its end. */
export async function sightline(args, { input, ...options } = {}) {
  const child = startSightline(args, options);
  child.stdin.end(input);
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/** Starts `sightline mcp --http` on a free port of loopback, and gives what it announces. */
export async function httpServer(root, env) {
  const child = startSightline(["mcp", "--root", root, "--http", "0"], { env: { SIGHTLINE_TOKEN: "", ...env } });
  const [announced] = await once(child.stderr, "data");
  const [, url, authorization] = /^Serving (.+)\nAuthorization: (.+)\n/.exec(announced);
  return { child, url: new URL(url), authorization };
}

/** A real MCP client. `roots` gives the folders that it offers, as file URLs. */
export function newMcpClient({ roots, protocol } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: roots ? { roots: { listChanged: true } } : {},
      versionNegotiation: protocol && { mode: { pin: protocol } },
    },
  );
  if (roots) client.setRequestHandler("roots/list", () => ({ roots: roots().map((uri) => ({ uri })) }));
  onTestFinished(() => client.close());
  return Object.assign(client, {
    /** The text of a tool's answer; an error's starts with "error: ". */
    async text(name, args, options?) {
      const { content, isError } = await client.callTool({ name, arguments: args }, options);
      return `${isError ? "error: " : ""}${content[0].text}`;
    },
  });
}

/** A real MCP client, connected to `sightline mcp` over stdio. */
export async function mcpClient(args, { cwd, env, ...options } = {}) {
  const client = newMcpClient(options);
  const server = { command: process.execPath, args: [BINARY, "mcp", ...args], cwd, env: hostEnvironment(env) };
  await client.connect(new StdioClientTransport(server));
  return client;
}
