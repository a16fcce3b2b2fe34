import { Argument, type Command } from "commander";
import { HOOK_HOSTS, type HookHost } from "../../hooks/event.js";
import { examples, rootFlagsOf, usesDaemon } from "../options.js";

/** Used for the help and for calls with options. `main.ts` handles a plain call without loading the CLI. */
export function hookCommand(program: Command): void {
  program
    .command("hook")
    .description("answer a host's hook event on standard input: check an edit, or note what was read")
    .addArgument(new Argument("<host>", "whose event it is").choices(HOOK_HOSTS))
    .addHelpText("after", examples("hook claude < event.json"))
    .action(async (host: HookHost, _options: object, command: Command) => {
      const { runHook } = await import("../../hooks/hook.js");
      await runHook(host, rootFlagsOf(command), usesDaemon(command));
    });
}
