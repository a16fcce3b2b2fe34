import type { Command } from "commander";
import type { Reply } from "../../tools/registry.js";
import { withOneShot } from "./one-shot.js";
import { formatOf } from "./options.js";
import { printReply } from "./output.js";

/** A tool's arguments as a command gathered them. Those that are undefined are left out. */
export interface TypedArguments {
  path?: string;
  paths?: string[];
  [name: string]: unknown;
}

/** Makes one tool call, with its paths taken as a person types them. */
export function ask(command: Command, tool: string, args: TypedArguments): Promise<Reply> {
  return withOneShot(command, args, ({ call, typedPath }) => {
    const paths = args.paths?.length ? args.paths.map(typedPath) : undefined;
    return call(tool, { ...args, path: args.path && typedPath(args.path), paths });
  });
}

/** Makes one tool call and prints its answer. */
export async function answer(command: Command, tool: string, args: TypedArguments): Promise<void> {
  const format = formatOf(command);
  const reply = await ask(command, tool, args);
  // As with grep, each hit keeps its path in a pipe, so that filters and editors can read it line by line.
  printReply(reply, format, { wholePlaces: tool === "text_search" });
}
