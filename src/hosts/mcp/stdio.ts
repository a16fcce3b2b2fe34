import { finished } from "node:stream/promises";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { logFailure, type McpHost } from "./host.js";

/** Serves until the client closes its end or dies. */
export async function serveOverStdio(host: McpHost): Promise<void> {
  const connection = serveStdio((context) => host.createServer(context), { onerror: logFailure });
  await finished(process.stdin, { writable: false }).catch(logFailure);
  await connection.close();
}
