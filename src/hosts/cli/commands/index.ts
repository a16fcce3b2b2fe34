import { Argument, type Command } from "commander";
import { answer } from "../answer.js";
import { examples } from "../options.js";

export function indexCommand(program: Command): void {
  program
    .command("index")
    .description("show, build or delete the index behind search and trace")
    .addArgument(
      new Argument("[action]", "stats tells how well calls resolve")
        .choices(["status", "build", "stats", "delete"])
        .default("status"),
    )
    .addHelpText("after", examples("index build", "index stats"))
    .action((action: string, _options: object, command: Command) => answer(command, "workspace_index", { action }));
}
