import { type Command, Option } from "commander";
import { answer } from "../answer.js";
import { examples, integers, semanticOption } from "../options.js";

export function reportCommand(program: Command): void {
  program
    .command("report")
    .description("outline a file or folder: symbols, callbacks, risks and what to read first")
    .argument("<path>", "a file or folder")
    .option("--focus <words>", "rank by these words")
    .option("--near-lines <lines>", "rank by nearness to these lines, as 20,145", integers)
    .addOption(new Option("--view <view>", "how much to show").choices(["summary", "default", "full"]))
    .addOption(semanticOption())
    .addHelpText("after", examples("report index.ts", 'report index.ts --focus "stale ctx timer" --view summary'))
    .action((path: string, options: object, command: Command) =>
      answer(command, "module_report", { path, ...options }),
    );
}
