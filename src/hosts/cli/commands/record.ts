import type { Command } from "commander";
import { examples, formatOf } from "../options.js";

export function recordCommand(program: Command): void {
  program
    .command("record")
    .description("run the tests and note the functions that each file runs, so that impact selects fewer")
    .argument("[paths...]", "test files or folders; by default, every test without a current run")
    .option("--delete", "forget the recorded runs, and run nothing")
    .addHelpText("after", examples("record", "record --delete"))
    .action(async (paths: string[], options: { delete?: boolean }, command: Command) => {
      const format = formatOf(command);
      const { runRecord } = await import("../record.js");
      await runRecord(paths, options.delete === true, command, format);
    });
}
