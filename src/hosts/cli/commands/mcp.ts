import type { Command } from "commander";
import { examples, formatOf, integer, rootFlagsOf } from "../options.js";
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
      const [{ Engines }, { warmUp }] = await Promise.all([import("../../engines.js"), import("../../mcp/warm-up.js")]);
      const engines = new Engines();
      const serve = async () => {
        warmUp(engines, roots);
        const { McpHost } = await import("../../mcp/host.js");
        const host = new McpHost(engines, { ...options, roots, format });
        return http === undefined
          ? (await import("../../mcp/stdio.js")).serveOverStdio(host)
          : (await import("../../mcp/http.js")).serveOverHttp(host, http);
      };
      await releasing(() => engines.dispose(), serve);
    });
}
