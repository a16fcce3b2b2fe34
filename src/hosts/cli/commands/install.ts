import { Argument, type Command } from "commander";
import { HOST_NAMES, type HostName } from "../../install/host-names.js";
import type { InstallOptions } from "../install.js";
import { examples, formatOf } from "../options.js";

const COMMANDS = {
  install: "add Sightline to the user's settings of coding agents and editors",
  uninstall: "remove Sightline from the settings of agents and editors",
};

export function installCommands(program: Command): void {
  for (const name of ["install", "uninstall"] as const) {
    program
      .command(name)
      .description(COMMANDS[name])
      .addArgument(new Argument("[hosts...]", "all that are found by default").choices(HOST_NAMES))
      .option("--print", "show the change, and write nothing")
      .option("-y, --yes", "write without asking")
      .addHelpText("after", examples(name, `${name} codex cursor --yes`))
      .action(async (hosts: HostName[], options: InstallOptions, command: Command) => {
        const format = formatOf(command);
        const { runInstall } = await import("../install.js");
        await runInstall(name, hosts, options, format);
      });
  }
}
