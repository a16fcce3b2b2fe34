import {
  type CallToolRequestParams,
  type CallToolResult,
  type McpRequestContext,
  type Tool as McpTool,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { Progress } from "../../engine/call.js";
import { messageOf, SightlineError } from "../../model/errors.js";
import { checkedArguments } from "../../tools/call-arguments.js";
import { readCatalogue, type ToolListing } from "../../tools/catalogue.js";
import { chooseTools, findTool, HOW_TO_EDIT } from "../../tools/choice.js";
import { packageVersion } from "../../workspace/package.js";
import { loadUserSettings } from "../../workspace/settings.js";
import type { Backend } from "../backend.js";
import type { RequestOptions, ToolCall } from "../daemon/protocol.js";
import { annotationsOf, guidanceForAll } from "../guidance.js";
import { progressText } from "../terminal.js";
import { clientRootsOf, McpRoots } from "./roots.js";

export interface McpOptions {
  /** Overrides the `tools` setting. */
  tools?: readonly string[];
  roots: readonly string[];
  format: "text" | "json";
  /** Build the index in the background as soon as the root is known. */
  index?: boolean;
  /** Serve the tools that write, whatever the `edit` setting says. */
  edit?: boolean;
}

const PURPOSE =
  "Sightline finds and reads code in few tokens, anonymous callbacks included. " +
  "An answer marked partial or unavailable is not proof of absence: follow its note.";

/** What all connections share: the tools, the roots and the warm engines. */
export class McpHost {
  private readonly catalogue = readCatalogue();
  private readonly tools: ToolListing[];
  private readonly roots: McpRoots;
  private readonly indexing = new Set<string>();

  constructor(
    private readonly backend: Backend,
    private readonly options: McpOptions,
  ) {
    const { tools, edit } = loadUserSettings();
    this.tools = chooseTools(this.catalogue, options.tools ?? tools, options.edit || edit);
    this.roots = new McpRoots(options.roots);
    if (this.roots.named) this.beginIndex(this.roots.named).catch(logFailure);
  }

  /** Creates the MCP server for one connection, or over HTTP for one request. */
  createServer({ era, requestInfo }: McpRequestContext): Server {
    const instructions = [PURPOSE, ...guidanceForAll(this.tools.map((tool) => tool.name)), ...this.roots.guidance()];
    const server = new Server(
      { name: "sightline", title: "Sightline", version: packageVersion() },
      { capabilities: { tools: {} }, instructions: instructions.join("\n") },
    );
    // Over HTTP many clients share the one workspace that the server was started for.
    const clientRoots = requestInfo || this.roots.isFixed ? undefined : clientRootsOf(server, era);
    server.setRequestHandler("tools/list", () => ({ tools: this.tools.map(listed) }));
    server.setRequestHandler("tools/call", async ({ params }, context) => {
      const offered = (await clientRoots?.(context)) ?? [];
      return Array.isArray(offered) ? this.call(params, offered, context) : offered;
    });
    return server;
  }

  private async beginIndex(roots: string[]): Promise<void> {
    if (!this.options.index || this.indexing.has(roots.join())) return;
    this.indexing.add(roots.join());
    await this.backend.ask(roots, { kind: "prepare", question: { index: true } });
  }

  private async call(
    params: CallToolRequestParams,
    offered: string[],
    context: ServerContext,
  ): Promise<CallToolResult> {
    try {
      const isOff =
        !this.tools.some(({ writes }) => writes) &&
        this.catalogue.some(({ name, writes }) => writes && name === params.name);
      if (isOff) throw new SightlineError("refused", `${params.name} is off`, `To turn it on, ${HOW_TO_EDIT}.`);
      const tool = findTool(this.tools, params.name);
      const args = checkedArguments(tool, params.arguments);
      const roots = this.roots.choose(offered, args);
      this.beginIndex(roots).catch(logFailure);
      const question = { tool: tool.name, args, served: this.tools.map(({ name }) => name) };
      const options = { signal: context.mcpReq.signal, onProgress: progressSender(context) };
      const remarks = [this.roots.remarkOn(roots, args) ?? []].flat();
      // Text only: some hosts drop the text when structured content is present.
      return { content: [{ type: "text", text: await this.textOf(roots, question, options, remarks) }] };
    } catch (error) {
      context.mcpReq.signal.throwIfAborted();
      if (!(error instanceof SightlineError)) logFailure(error);
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  }

  private async textOf(roots: string[], question: ToolCall, options: RequestOptions, remarks: string[]) {
    if (this.options.format === "json") {
      const { result } = await this.backend.ask(roots, { kind: "call", question }, options);
      return JSON.stringify({ ...result, notes: [...result.notes, ...remarks] });
    }
    const text = await this.backend.ask(roots, { kind: "text", question }, options);
    return [text, ...remarks.map((remark) => `note: ${remark}`)].join("\n");
  }
}

/** Hosts keep a server's standard error as its log. */
export function logFailure(error: unknown): void {
  process.stderr.write(`sightline: ${error instanceof Error ? error.stack : error}\n`);
}

function listed(tool: ToolListing): McpTool {
  const { name, description, parameters } = tool;
  return { name, description, inputSchema: parameters as McpTool["inputSchema"], annotations: annotationsOf(tool) };
}

function progressSender({ mcpReq }: ServerContext): ((progress: Progress) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  // MCP requires increasing progress, but each phase of a call counts from zero.
  let sent = 0;
  return (progress) => {
    const params = { progressToken, progress: ++sent, message: progressText(progress) };
    if (!mcpReq.signal.aborted) mcpReq.notify({ method: "notifications/progress", params }).catch(logFailure);
  };
}
