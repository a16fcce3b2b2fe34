import type { Command } from "commander";
import { answer } from "../answer.js";
import { examples, integer, limitOption, offsetOption } from "../options.js";

export function grepCommand(program: Command): void {
  program
    .command("grep")
    .description("find text, grouped by the function or callback around it")
    .argument("<pattern>", "plain text, unless --regex; put -- before one that starts with a dash")
    .argument("[paths...]", "files, folders and globs; the whole project unless given")
    .option("-E, --regex", "take the pattern as a regular expression; (?i) ignores case")
    .option("-C, --context <n>", "lines to show on each side of a match", integer)
    .option("--no-tests", "leave out test files")
    .addOption(limitOption())
    .addOption(offsetOption())
    .addHelpText("after", examples("grep resetService", "grep --regex 'set(Timeout|Interval)' --limit 5"))
    .action((pattern: string, paths: string[], options: object, command: Command) =>
      answer(command, "text_search", { pattern, paths, ...options }),
    );
}
