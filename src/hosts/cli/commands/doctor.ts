import type { Command } from "commander";
import { examples, formatOf } from "../options.js";

export function doctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check Node, the grammars and this project's language servers, and say what to do next")
    .addHelpText("after", examples("doctor", "doctor --root ../app --format json"))
    .action(async (_options: object, command: Command) => {
      const format = formatOf(command);
      const { runDoctor } = await import("../doctor.js");
      await runDoctor(command, format);
    });
}
