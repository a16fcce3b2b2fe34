// The imports and top-level names of a JavaScript or Python file.
import path from "node:path";
import type { Call } from "../../engine/call.js";
import { covers } from "../../model/lines.js";
import type { Outline } from "../../outline/outline.js";
import { syntaxOutline } from "../../outline/outline-of.js";
import { TOP_LEVEL } from "../../syntax/flow-facts.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { refusal } from "../plan.js";
import { ImportEditor } from "./import-editor.js";
import { nodeStatements, printNode } from "./node-imports.js";
import { isRelative, relativeSpecifier, rewritten, spelledLike, updateNodeImports } from "./node-specifiers.js";
import { printPython, pythonSpecifier, pythonStatements, updatePythonImports } from "./python-imports.js";
import { absoluteName, modulePathOf, submoduleOf } from "./python-names.js";
import { type Relocation, resolved } from "./relocation.js";
import type { Binding, ImportStatement } from "./statements.js";

export type Family = "node" | "python";
export type Context = Pick<Relocation, "call" | "modules">;

export const SYNTAX = {
  node: { statements: nodeStatements, print: printNode, update: updateNodeImports, gap: "\n" },
  python: { statements: pythonStatements, print: printPython, update: updatePythonImports, gap: "\n\n" },
};

export function familyOf({ engine: { languages } }: Call, file: string): Family | undefined {
  const language = languages.forPath(file);
  if (language?.name === "python") return "python";
  return language?.modules?.strategy === "node" && language.guests.length === 0 ? "node" : undefined;
}

export class ModuleFile {
  readonly file: SourceFile;
  readonly imports: ImportEditor;

  private constructor(
    private readonly context: Context,
    readonly family: Family,
    readonly outline: Outline,
    readonly statements: readonly ImportStatement[],
  ) {
    this.file = outline.file;
    this.imports = new ImportEditor(outline, statements, SYNTAX[family].print);
  }

  static async of(context: Context, family: Family, file: SourceFile): Promise<ModuleFile> {
    const outline = await syntaxOutline(context.call, file);
    if (!outline.facts) throw refusal(`${file.path} cannot be parsed: ${outline.gaps[0]}`, "Make this move by hand.");
    return new ModuleFile(context, family, outline, await SYNTAX[family].statements(context.call, file));
  }

  get isCommonJs(): boolean {
    const { path, text } = this.file;
    if (this.family !== "node" || /^\s*(import|export)\s/m.test(text)) return false;
    return path.endsWith(".cjs") || /\brequire\(|\bmodule\.exports\b|\bexports\./.test(text);
  }

  /** The absolute path of the file that a statement, or one of its bindings, leads to. */
  targetOf({ module }: ImportStatement, binding?: Binding): string | undefined {
    const submodule =
      binding && this.family === "python" && resolved(this.context, this.file, submoduleOf(module, binding.name));
    return submodule || resolved(this.context, this.file, module);
  }

  /** The `if TYPE_CHECKING:` line that an import is nested in, if any. */
  guardOf(statement: ImportStatement): string | undefined {
    const around = this.outline.facts?.statements.find((each) => covers(each, statement));
    const head = around && this.file.text.slice(around.start, statement.start);
    return head && !/^(else|elif)\b/m.test(head) ? /^if (\w+\.)?TYPE_CHECKING:/.exec(head)?.[0] : undefined;
  }

  /** The top-level import that binds a name. */
  importOf(local: string): { statement: ImportStatement; binding: Binding } | undefined {
    return this.importsOf(local)[0];
  }

  /** There can be several, as with `import a.b` and `import a.c`. */
  importsOf(local: string): { statement: ImportStatement; binding: Binding }[] {
    return this.statements
      .filter((statement) => !statement.isReexport && (statement.indent === "" || this.guardOf(statement)))
      .flatMap((statement) =>
        statement.bindings.filter((each) => each.local === local).map((binding) => ({ statement, binding })),
      );
  }

  declarationsOf(name: string) {
    return this.outline.units.filter(
      (unit) => unit.category === "symbol" && unit.parent === undefined && unit.name === name,
    );
  }

  /** Whether any top-level statement binds a name. */
  binds(name: string): boolean {
    const isSlot = this.outline.facts?.flow.places.some(
      (place) =>
        place.name === name && place.owner === TOP_LEVEL && (place.kind === "module" || place.kind === "import"),
    );
    return Boolean(isSlot) || this.declarationsOf(name).length > 0 || this.importOf(name) !== undefined;
  }

  /** A specifier for the file `to`, in the style of an existing statement. */
  specifierLike(statement: ImportStatement, to: string): string {
    const [from, target] = [this.file.absolute, this.targetOf(statement) ?? to];
    return this.family === "python"
      ? pythonSpecifier(statement.module, modulePathOf(target), from, modulePathOf(to))
      : rewritten(this.context, this.file, { specifier: statement.module, target, from, to });
  }

  /** A specifier for importing `to` from `from`, in the style of this file's other project imports. */
  specifierBetween(from: string, to: string): string | undefined {
    const own = this.statements.filter(
      (each) => this.targetOf(each) && (this.family === "python" || isRelative(each.module)),
    );
    const like = own.find((each) => this.family === "python" || /\.[cm]?[jt]sx?$/.test(this.targetOf(each) ?? ""));
    const target = like && this.targetOf(like);
    if (!like || !target) return undefined;
    return this.family === "python"
      ? pythonSpecifier(like.module, modulePathOf(target), from, modulePathOf(to))
      : relativeSpecifier(from, spelledLike(like.module, target, to));
  }
}

/** For when no import shows the project's style. Includes the extension, which Node needs and TypeScript accepts. */
export function plainSpecifier(family: Family, from: string, to: string): string {
  if (family === "python") return absoluteName(modulePathOf(to));
  return relativeSpecifier(from, path.join(path.dirname(to), path.basename(to).replace(/\.([cm]?)tsx?$/, ".$1js")));
}
