// The commands that write: edit, rename, move and undo.
import { existsSync } from "node:fs";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { type Command, Option } from "commander";
import { type OneShot, withOneShot } from "../one-shot.js";
import { examples, formatOf, integer, semanticOption } from "../options.js";
import { printReply } from "../output.js";

interface Options {
  dryRun?: boolean;
  force?: boolean;
  semantic?: string;
}

const ACTIONS = ["replace", "insert_before", "insert_after", "delete", "replace_text"];

const writing = (command: Command) =>
  command
    .option("--dry-run", "print the diff and write nothing")
    .option("--force", "go ahead where a refusal offers that")
    .addOption(semanticOption("off: skip the type check"));

async function change(command: Command, tool: string, named: string | undefined, argsOf: (shot: OneShot) => object) {
  const format = formatOf(command);
  const { dryRun, force, semantic } = command.opts<Options>();
  const reply = await withOneShot(command, { path: named }, (shot) =>
    shot.call(tool, { ...argsOf(shot), dryRun, force, semantic }),
  );
  printReply(reply, format);
}

export function editCommand(program: Command): void {
  writing(program.command("edit"))
    .description("replace or delete one function, class or callback, or insert beside it")
    .usage("[options] [path] <symbol>")
    .argument("<target>", "a name or handle, or the path that holds the symbol")
    .argument("[symbol]", "a name or handle")
    .addOption(new Option("--action <action>", "by default replace, or replace_text with --old").choices(ACTIONS))
    .option("--text <text>", "the new text; else it is read from standard input")
    .option("--old <text>", "the text to replace, which occurs once in the unit")
    .addHelpText(
      "after",
      examples("edit turn.ts handleTurnEnd < new.ts", "edit scheduleIdleReset --old 240 --text 60 --dry-run"),
    )
    .action(
      async (
        target: string,
        symbol: string | undefined,
        options: Record<string, string | undefined>,
        command: Command,
      ) => {
        const { old, action = old === undefined ? "replace" : "replace_text" } = options;
        const { decodeText } = await import("../../../workspace/source-file.js");
        const text = options.text ?? (action === "delete" ? undefined : decodeText(await buffer(process.stdin)));
        const file = symbol === undefined ? undefined : target;
        await change(command, "edit_symbol", file, ({ typedPath }) => ({
          edits: [{ symbol: symbol ?? target, path: file && typedPath(file), action, text, old }],
        }));
      },
    );
}

export function renameCommand(program: Command): void {
  writing(program.command("rename"))
    .description("rename a symbol in every file that uses it")
    .argument("<old>", "a name or handle")
    .argument("<new>", "its new name")
    .option("--path <path>", "the file that holds it")
    .option("--line <n>", "a line of that file with the name, for a variable, parameter or field", integer)
    .addHelpText("after", examples("rename handleTurnEnd endTurn --dry-run"))
    .action((symbol: string, newName: string, { path, line }: { path?: string; line?: number }, command: Command) =>
      change(command, "refactor", path, ({ typedPath }) => ({
        operation: "rename",
        symbol,
        newName,
        path: path && typedPath(path),
        line,
      })),
    );
}

export function moveCommand(program: Command): void {
  writing(program.command("move"))
    .description("move a file, a folder or a top-level declaration, and update the imports")
    .argument("<from>", "a file or folder; else a name")
    .argument("<to>", "the new path, or the file that takes the declaration")
    .option("--path <path>", "the file that holds the declaration")
    .addHelpText("after", examples("move turn.ts handlers/turn.ts", "move scheduleIdleReset idle.ts --dry-run"))
    .action((from: string, to: string, options: { path?: string }, command: Command) =>
      change(command, "refactor", options.path ?? from, ({ typedPath, root }) => {
        const source = typedPath(options.path ?? from);
        const isSymbol =
          options.path !== undefined || !(existsSync(path.resolve(root, source)) || /[\\/]|\.\w+$/.test(from));
        // The destination does not exist yet, so it is resolved from the same folder as the source.
        const isFromHere = isSymbol && !options.path ? typedPath(".") !== "." : path.isAbsolute(source);
        const destination = isFromHere ? path.resolve(to) + (/[\\/]$/.test(to) ? "/" : "") : to;
        return isSymbol
          ? { operation: "move_symbol", symbol: from, path: options.path && source, to: destination }
          : { operation: "move_file", path: source, to: destination };
      }),
    );
}

export function undoCommand(program: Command): void {
  program
    .command("undo")
    .description("revert the last change that Sightline wrote, unless its files changed since")
    .option("--dry-run", "print the diff and write nothing")
    .addHelpText("after", examples("undo"))
    .action((_options: Options, command: Command) =>
      change(command, "refactor", undefined, () => ({ operation: "undo" })),
    );
}
