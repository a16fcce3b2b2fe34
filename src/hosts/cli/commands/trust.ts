import type { Command } from "commander";
import { examples, formatOf } from "../options.js";

const COMMANDS = {
  trust: "let language servers and record run a project's own code",
  untrust: "revoke trust in a folder and its subfolders",
};

export function trustCommands(program: Command): void {
  for (const name of ["trust", "untrust"] as const) {
    program
      .command(name)
      .description(COMMANDS[name])
      .argument("[folder]", "this project by default")
      .addHelpText("after", examples(name, `${name} ~/work`))
      .action(async (folder: string | undefined, _options: object, command: Command) => {
        const format = formatOf(command);
        const { runTrust } = await import("../trust.js");
        runTrust(name, folder, command, format);
      });
  }
}
