// Second opinions from real parsers. None of them runs the code, and each loads on first use.
import { createRequire } from "node:module";
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { runProgram } from "../../search/program.js";
import { packagePath } from "../../workspace/package.js";
import { findProgram, searchPath } from "../../workspace/programs.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type ParserRule, type ProgramRule, RULES_FOLDER, type SyntaxFault } from "./rules.js";

/** `absent`: the parser is not installed, or gave no verdict. `outdated`: it is too old for the file's syntax. */
export type Opinion = SyntaxFault[] | "absent" | "outdated";

const JSON_MESSAGES: Readonly<Record<string, string>> = {
  CloseBraceExpected: "missing }",
  CloseBracketExpected: "missing ]",
  CommaExpected: "missing ,",
  ColonExpected: "missing :",
  UnexpectedEndOfString: 'missing "',
};

export function secondOpinion(call: Call, rule: ParserRule, file: SourceFile): Promise<Opinion> | Opinion {
  switch (rule.strategy) {
    case "typescript":
      return askTypeScript(file);
    case "json":
      return askJson(file, new RegExp(rule.strictFiles).test(file.path));
    case "yaml":
      return askYaml(file);
    case "toml":
      return askToml(file);
    case "program":
      return askProgram(call, rule, file);
  }
}

const faultAt = ({ lines }: SourceFile, offset: number, message: string) => ({ ...lines.positionAt(offset), message });

function askTypeScript(file: SourceFile): SyntaxFault[] {
  // `import` would first scan all 9 MB of it for named exports.
  const ts: typeof import("typescript") = createRequire(import.meta.url)("typescript");
  const name = `/${path.basename(file.path)}${path.extname(file.path) ? "" : ".tsx"}`;
  const source = ts.createSourceFile(name, file.text, ts.ScriptTarget.Latest);
  const options = { noLib: true, noResolve: true, allowJs: true, experimentalDecorators: true, types: [] };
  const host = { ...ts.createCompilerHost(options), getSourceFile: () => source, fileExists: () => false };
  const diagnostics = ts.createProgram([name], options, host).getSyntacticDiagnostics(source);
  return diagnostics.map(({ start, messageText, relatedInformation: [related] = [] }) => {
    const opener = related?.start === undefined ? "" : ` (see line ${file.lines.lineAt(related.start)})`;
    return faultAt(file, start, ts.flattenDiagnosticMessageText(messageText, " ").replace(/\.$/, "") + opener);
  });
}

async function askJson(file: SourceFile, strict: boolean): Promise<SyntaxFault[]> {
  const { visit, printParseErrorCode } = await import("jsonc-parser");
  const faults: SyntaxFault[] = [];
  const onError = (code: number, offset: number) => {
    const name = printParseErrorCode(code);
    faults.push(faultAt(file, offset, JSON_MESSAGES[name] ?? name.replace(/\B[A-Z]/g, " $&").toLowerCase()));
  };
  visit(file.text, { onError }, { disallowComments: strict, allowTrailingComma: !strict, allowEmptyContent: true });
  return faults;
}

async function askYaml(file: SourceFile): Promise<SyntaxFault[]> {
  const { parseAllDocuments } = await import("yaml");
  const documents = parseAllDocuments(file.text, { prettyErrors: false, uniqueKeys: false, logLevel: "error" });
  return documents.flatMap(({ errors }) => errors.map(({ pos, message }) => faultAt(file, pos[0], message)));
}

async function askToml(file: SourceFile): Promise<SyntaxFault[]> {
  const { parse, TomlError } = await import("smol-toml");
  try {
    parse(file.text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return [{ line: error.line, column: error.column, message: error.message.replace(/^.*?: |\n.*/gs, "") }];
  }
}

async function askProgram({ engine, signal }: Call, rule: ProgramRule, file: SourceFile): Promise<Opinion> {
  const folder = packagePath(...RULES_FOLDER);
  const [name = "", ...args] = rule.command.map((word) => word.replace("{data}", () => folder));
  const program = findProgram(name, searchPath(engine.workspace));
  if (!program) return "absent";
  const faults: SyntaxFault[] = [];
  const onErrorLine = (report: string) => {
    const { line, column, message } = new RegExp(rule.error).exec(report)?.groups ?? {};
    if (message === undefined) return;
    const text = file.lines.slice(Number(line));
    const lead = column ? Buffer.from(text).toString("utf8", 0, Number(column) - 1).length : text.search(/\S|$/);
    faults.push({ line: Number(line), column: lead + 1, message });
  };
  // Run outside the project, where a version manager's file could choose the program.
  const code = await runProgram(program, args, { cwd: folder, signal, input: file.text, onRecord() {}, onErrorLine });
  if (code === 0) return [];
  if (code === rule.outdatedExit) return "outdated";
  return faults.length > 0 ? faults : "absent";
}
