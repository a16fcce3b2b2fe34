import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { toNodeHandler } from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  localhostAllowedOrigins,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { SightlineError, systemCodeOf } from "../../model/errors.js";
import { logFailure, type McpHost } from "./host.js";

const LOOPBACK = "127.0.0.1";
const ENDPOINT = "/mcp";

/** Serves Streamable HTTP until the process is told to stop. Port 0 takes a free one. */
export async function serveOverHttp(host: McpHost, port: number): Promise<void> {
  const givenToken = process.env.SIGHTLINE_TOKEN;
  const token = givenToken || randomBytes(24).toString("base64url");
  const handler = createMcpHandler((context) => host.createServer(context), { onerror: logFailure });
  const fetch = async (request: Request) => refusalOf(request, token) ?? handler.fetch(request);
  const server = createServer(toNodeHandler({ fetch }));
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    const problem = `Port ${port} cannot be opened (${systemCodeOf(error)})`;
    throw new SightlineError("unavailable", problem, "Choose another, or 0 for any free one.");
  }
  const url = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}${ENDPOINT}`;
  process.stderr.write(`Serving ${url}\nAuthorization: Bearer ${givenToken ? "$SIGHTLINE_TOKEN" : token}\n`);
  await once(server, "close");
}

/** A web page can reach loopback too, so the Host and Origin checks come with the token. */
function refusalOf(request: Request, token: string): Response | undefined {
  const foreign =
    hostHeaderValidationResponse(request, localhostAllowedHostnames()) ??
    originValidationResponse(request, localhostAllowedOrigins());
  if (foreign) return foreign;
  const [, offered = ""] = /^Bearer +(.+)$/i.exec(request.headers.get("authorization") ?? "") ?? [];
  if (!timingSafeEqual(digest(offered), digest(token))) {
    const headers = { "WWW-Authenticate": "Bearer" };
    return new Response("Send the server's token as Authorization: Bearer TOKEN.\n", { status: 401, headers });
  }
  if (new URL(request.url).pathname !== ENDPOINT) return new Response(`Use ${ENDPOINT}.\n`, { status: 404 });
  return undefined;
}

const digest = (text: string) => createHash("sha256").update(text).digest();
