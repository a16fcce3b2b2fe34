import type { Command } from "commander";
import { Backend } from "../../backend.js";
import { rootsAt } from "../../roots.js";
import { examples, formatOf, integer, rootFlagsOf, usesDaemon } from "../options.js";
import { releasing } from "../signals.js";

interface Options {
  tools?: string[];
  index?: boolean;
  edit?: boolean;
  http?: number;
}

export function mcpCommand(program: Command): void {
  program
    .command("mcp")
    .description("serve the tools over MCP, on standard input and output")
    .option("--tools <names...>", 'the tools to serve, or "core"')
    .option("--edit", "also serve edit_symbol and refactor, which change files")
    .option("--index", "build the index in the background from the start, not at the first search")
    .option("--http <port>", "serve Streamable HTTP on 127.0.0.1 instead, with the token in SIGHTLINE_TOKEN", integer)
    .addHelpText("after", examples("mcp --tools core", "mcp --root . --http 7337"))
    .action(async ({ http, ...options }: Options, command: Command) => {
      const [roots, format] = [rootFlagsOf(command), formatOf(command)];
      const backend = new Backend(usesDaemon(command));
      const serve = async () => {
        const likely = rootsAt(process.cwd(), roots);
        // The engine starts while the protocol loads. What fails here fails again for the first call, which reports it.
        if (likely) void Promise.allSettled([backend.ask(likely, { kind: "prepare", question: {} })]);
        const { McpHost } = await import("../../mcp/host.js");
        const host = new McpHost(backend, { ...options, roots, format });
        return http === undefined
          ? (await import("../../mcp/stdio.js")).serveOverStdio(host)
          : (await import("../../mcp/http.js")).serveOverHttp(host, http);
      };
      await releasing(() => backend.dispose(), serve);
    });
}
