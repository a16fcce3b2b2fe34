import { type Command, InvalidArgumentError, Option } from "commander";
import { SightlineError } from "../../model/errors.js";

export function integer(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Give a whole number.");
  return Number(text);
}

export function integers(text: string): number[] {
  return text.split(",").map(integer);
}

export function words(text: string): string[] {
  return text.split(",").map((word) => word.trim());
}

export const limitOption = () => new Option("--limit <n>", "show at most this many").argParser(integer);
export const offsetOption = () => new Option("--offset <n>", "skip this many first").argParser(integer);
export const semanticOption = (help = "wait: confirm with a language server") =>
  new Option("--semantic <mode>", help).choices(["off", "if-ready", "wait"]);

/** The closing section of a command's help. */
export function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  sightline ${command}`).join("\n")}`;
}

/** The value of `--format`. `further` names the formats that this command has beside text and JSON. */
export function formatOf<F extends string = never>(command: Command, ...further: F[]): "text" | "json" | F {
  const { format } = command.optsWithGlobals<{ format: string }>();
  const formats = ["text" as const, "json" as const, ...further];
  const known = formats.find((each) => each === format);
  if (known) return known;
  throw new SightlineError(
    "bad-argument",
    `${command.name()} has no format "${format}"`,
    `Use ${formats.join(" or ")}.`,
  );
}

export function rootFlagsOf(command: Command): string[] {
  return command.optsWithGlobals<{ root?: string[] }>().root ?? [];
}

export const usesDaemon = (command: Command): boolean => command.optsWithGlobals<{ daemon: boolean }>().daemon;
