import { type Command, Option } from "commander";
import { answer, ask } from "../answer.js";
import { examples, formatOf, integer, limitOption, offsetOption, semanticOption, words } from "../options.js";
import { print, printReply } from "../output.js";

export function traceCommand(program: Command): void {
  program
    .command("trace")
    .description("show who calls or uses a function, or what it calls; also --format mermaid")
    .usage("[options] [path] <symbol>")
    .argument("<target>", "a name, handle, route or path:line, or the path that holds the symbol")
    .argument("[symbol]", "a name or handle")
    .addOption(
      new Option(
        "-d, --direction <direction>",
        "callers (the default), callees, references, supertypes, subtypes or retention",
      ),
    )
    .option("--to <symbol>", "give the call paths to this symbol")
    .option("--depth <n>", "levels to follow", integer)
    .option("--paths <paths>", "only hits in these files and folders, separated by commas", words)
    .option("--language <name>", "only in this language")
    .addOption(semanticOption())
    .addOption(limitOption())
    .addOption(offsetOption())
    .addHelpText(
      "after",
      examples("trace scheduleIdleReset --depth 2", "trace handleTurnEnd -d callees --format mermaid"),
    )
    .action(async (target: string, symbol: string | undefined, options: object, command: Command) => {
      const args = { ...(symbol === undefined ? { symbol: target } : { path: target, symbol }), ...options };
      if (formatOf(command, "mermaid") !== "mermaid") return answer(command, "trace", args);
      const [reply, { mermaidOf }] = await Promise.all([ask(command, "trace", args), import("../mermaid.js")]);
      return "candidates" in reply.result ? printReply(reply, "text") : print(mermaidOf(reply.result));
    });
}
