import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { answer } from "../answer.js";
import { examples, integer, words } from "../options.js";

export function exploreCommand(program: Command): void {
  program
    .command("explore")
    .description("show the source that answers a question, and how its parts connect")
    .argument("[words...]", "a question, a bug report, a stack trace, a route or a few names")
    .option("--stdin", "read the words from standard input")
    .option("--max-tokens <n>", "the answer's budget; 4000 by default", integer)
    .option("--paths <paths>", "only in these files, folders and globs, separated by commas", words)
    .addHelpText(
      "after",
      examples("explore why is ctx stale after the idle timer", "explore handleTurnEnd --max-tokens 800"),
    )
    .action(async (given: string[], { stdin, ...options }: { stdin?: boolean }, command: Command) => {
      const piped = stdin ? [await text(process.stdin)] : [];
      return answer(command, "explore", { query: [...given, ...piped].join(" "), ...options });
    });
}
