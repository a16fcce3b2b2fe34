import { applyPlan, type ChangeResult, NO_CHANGE } from "../../change/apply.js";
import { planCodeAction } from "../../change/code-action.js";
import { planFileMove } from "../../change/move/move-file.js";
import { planSymbolMove } from "../../change/move/move-symbol.js";
import { type Plan, refusal } from "../../change/plan.js";
import { planRename } from "../../change/rename/plan-rename.js";
import { planRewrite } from "../../change/rewrite.js";
import { undo } from "../../change/undo.js";
import type { Call } from "../../engine/call.js";
import { SightlineError } from "../../model/errors.js";
import type { Located } from "../../outline/lookup/in-workspace.js";
import type { NameUse } from "../../references/text-matches.js";
import { Dialects } from "../../search/ast-grep/dialects.js";
import { splitHandle } from "../../syntax/handles.js";
import { linePastEnd } from "../common/arguments.js";
import { PATH, PATHS, TEXT } from "../common/parameters.js";
import { keyAt } from "../lsp-navigation/declarations.js";
import { resolveTarget } from "../lsp-navigation/target.js";
import { selectFiles, whyNoFiles } from "../structural/selection.js";
import type { ArgumentsOf, Tool } from "../tool.js";
import { ambiguity, changeAnswer, findToChange, WRITING_PARAMETERS } from "./answer.js";

const LINE = { type: "integer", minimum: 1 } as const;

/** Each operation's required and optional parameters. */
const OPERATIONS = {
  rename: { needs: ["symbol", "newName"], takes: ["path", "line"] },
  move_file: { needs: ["path", "to"], takes: [] },
  move_symbol: { needs: ["symbol", "to"], takes: ["path"] },
  code_action: { needs: ["path", "line", "title"], takes: ["endLine", "column", "symbol"] },
  rewrite: { needs: ["pattern", "replacement", "lang"], takes: ["paths", "path"] },
  undo: { needs: [], takes: [] },
} as const;

type Operation = keyof typeof OPERATIONS;

const parameters = {
  type: "object",
  properties: {
    operation: { type: "string", enum: Object.keys(OPERATIONS) as Operation[] },
    symbol: { ...TEXT, description: "A name or handle; with line, a name on that line" },
    path: PATH,
    newName: TEXT,
    to: { ...PATH, description: "The new path, or the file that takes the symbol" },
    line: LINE,
    endLine: { ...LINE, description: "code_action: the last line to extract" },
    column: LINE,
    title: { ...TEXT, description: "As lsp_navigation's codeActions lists it" },
    pattern: { ...TEXT, description: "rewrite: code; $A is one node, $$$B any" },
    replacement: { type: "string" },
    lang: TEXT,
    paths: PATHS,
    ...WRITING_PARAMETERS,
  },
  required: ["operation"],
  additionalProperties: false,
} as const;

type Arguments = ArgumentsOf<typeof parameters> & { operation: Operation };
type ArgumentsFor<O extends Operation> = Arguments & Required<Pick<Arguments, (typeof OPERATIONS)[O]["needs"][number]>>;

const PLANNERS: { [O in Exclude<Operation, "undo">]: (call: Call, args: ArgumentsFor<O>) => Promise<Plan> } = {
  rename: async (call, args) => planRename(call, await nameToRename(call, args), args.newName, args.force),
  move_file: (call, { path, to, force }) => planFileMove(call, path, to, force),
  move_symbol: async (call, { symbol, path, to }) => planSymbolMove(call, await oneDeclaration(call, symbol, path), to),
  code_action: codeAction,
  rewrite,
};

export const refactor: Tool<Arguments, ChangeResult> = {
  name: "refactor",
  description:
    "Change many files at once, all or none: rename a symbol, move a file or declaration with its imports, apply a code action, rewrite a pattern, or undo the last change.",
  parameters,
  writes: true,
  empty: NO_CHANGE,
  async run(args, call) {
    const { operation, dryRun, force, semantic } = args;
    checkArguments(args);
    if (operation === "undo") {
      const { title, result } = await undo(call, dryRun);
      return changeAnswer(call, title, result);
    }
    const plan = await PLANNERS[operation](call, args as never);
    const result = await applyPlan(call, plan, { dryRun, force, semantic, preservesBehaviour: operation === "rename" });
    return changeAnswer(call, plan.title, result, operation === "code_action" || operation === "rewrite");
  },
};

/** Rejects parameters that do not apply, since ignoring one could make a change wider than the caller meant. */
function checkArguments(args: Arguments): void {
  const { needs, takes } = OPERATIONS[args.operation];
  const known: readonly string[] = ["operation", ...needs, ...takes, ...Object.keys(WRITING_PARAMETERS)];
  const problems = [
    ...needs.filter((key) => args[key] === undefined).map((key) => `"${key}" is missing`),
    ...Object.keys(args)
      .filter((key) => !known.includes(key))
      .map((key) => `"${key}" does not apply`),
  ];
  if (problems.length === 0) return;
  const usage = [...needs, ...takes.map((key) => `${key}?`), "dryRun?"].join(", ");
  throw new SightlineError("bad-argument", `${args.operation}: ${problems.join("; ")}`, `It takes ${usage}.`);
}

/** Overloads, and a getter with its setter, are one declaration. */
async function oneDeclaration(call: Call, symbol: string, path: string | undefined): Promise<Located> {
  const found = await findToChange(call, symbol, path);
  const symbols = found.filter(({ unit }) => unit.category === "symbol");
  const candidates = symbols.length > 0 ? symbols : found;
  const meanings = new Set(
    candidates.map(({ outline, unit }) => `${splitHandle(unit.handle).path}\0${outline.file.path}`),
  );
  const [first] = candidates;
  if (!first || meanings.size > 1 || (symbols.length === 0 && found.length > 1)) throw ambiguity(symbol, candidates);
  return first;
}

async function nameToRename(call: Call, { symbol, path, line }: ArgumentsFor<"rename">): Promise<NameUse> {
  if (line !== undefined) return nameOnLine(call, { symbol, path, line });
  try {
    const { outline, unit } = await oneDeclaration(call, symbol, path);
    const name = keyAt(outline, unit);
    if (name) return name;
    throw refusal(`${unit.handle} has no name of its own`, "Name a declaration.");
  } catch (error) {
    if (!(error instanceof SightlineError) || error.code !== "not-found") throw error;
    throw new SightlineError(
      error.code,
      error.problem,
      `${error.mend} For a variable, parameter or field, give path and line.`,
    );
  }
}

async function nameOnLine(call: Call, place: Pick<Arguments, "symbol" | "path" | "line" | "column">): Promise<NameUse> {
  const file = place.path === undefined ? undefined : call.snapshot.read(place.path);
  const resolved = await resolveTarget(call, { ...place, operation: "codeActions" }, file);
  if ("candidates" in resolved) throw ambiguity(place.symbol ?? "", resolved.candidates);
  return resolved.target;
}

async function codeAction(call: Call, { path, line, endLine, column, symbol, title }: ArgumentsFor<"code_action">) {
  const start = await nameOnLine(call, { path, line, column, symbol });
  const { file } = start;
  const last = Math.max(line, endLine ?? line);
  if (last > file.lines.count) throw linePastEnd(file, last);
  const isPoint = endLine === undefined && (column !== undefined || symbol !== undefined);
  const end = isPoint ? start : { line: last, column: file.lines.slice(last).length + 1 };
  return planCodeAction(call, file, { start, end }, title);
}

async function rewrite(call: Call, { pattern, replacement, lang, path, paths = [] }: ArgumentsFor<"rewrite">) {
  const dialects = new Dialects(call.engine.languages);
  const choice = { paths: path === undefined ? paths : [path, ...paths], language: dialects.named(lang) };
  const { files, gaps } = await selectFiles(call, dialects, {
    ...choice,
    paths: choice.paths.length > 0 ? choice.paths : undefined,
  });
  const plan = await planRewrite(call, dialects, {
    pattern,
    replacement,
    groups: dialects.groupsOf(files, choice.language),
  });
  const notes = [...gaps, ...(plan.notes ?? [])];
  if (plan.files.length > 0) return { ...plan, notes };
  const cause = files.size === 0 ? await whyNoFiles(call, dialects, choice) : notes[0];
  throw new SightlineError(
    "not-found",
    `The pattern matches nothing${cause ? ` (${cause})` : ""}`,
    "Try it with ast_grep_search.",
  );
}
