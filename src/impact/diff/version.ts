// One side of a changed file: its units, and its code without comments or layout.
import type { Call } from "../../engine/call.js";
import { timelyFacts } from "../../engine/timely-facts.js";
import { append } from "../../model/collections.js";
import { holds, type Span } from "../../model/lines.js";
import type { Outcome } from "../../model/result.js";
import type { FileFacts, Unit } from "../../syntax/facts.js";
import { EXPORTS, type ImportFact, slotOf } from "../../syntax/flow-facts.js";
import type { Token } from "../../syntax/tokens.js";
import type { SourceFile } from "../../workspace/source-file.js";
import { type Conventions, conventionsOf } from "../conventions.js";

const IMPORT_STATEMENT = /^(import|from|use|using|export|pub|if (\w+\.)?TYPE_CHECKING)\b/;

export interface Binding {
  /** Equal for the same import. */
  key: string;
  local: string;
  /** It is imported for its side effects, or with a wildcard. */
  isOpaque: boolean;
  /** It is re-exported. */
  isPassedOn: boolean;
}

export class Version {
  private readonly importStatements: Span[];

  private constructor(
    readonly file: SourceFile,
    readonly facts: FileFacts,
    private readonly tokens: readonly Token[],
    readonly conventions: Conventions,
  ) {
    const { statements, flow, units } = facts;
    this.importStatements = statements.filter(
      (statement) =>
        IMPORT_STATEMENT.test(file.text.slice(statement.start, statement.start + 40)) &&
        flow.imports.some(({ at }) => holds(statement, at)) &&
        !units.some(({ start }) => holds(statement, start)),
    );
  }

  static async of(call: Call, file: SourceFile): Promise<Outcome<Version>> {
    const { languages, syntax } = call.engine;
    const [language, facts] = [languages.of(file), await timelyFacts(call, file)];
    if (!facts.ok || !language) return facts.ok ? { ok: false, reason: "there is no grammar for it" } : facts;
    const conventions = conventionsOf(languages, language.name);
    const alikeQuotes = conventions.alikeQuotes ?? false;
    const tokens = await syntax.pool.run("tokenize", language, { text: file.text, alikeQuotes });
    if (!tokens.ok) return tokens;
    const isComment = new Uint8Array(file.text.length + 1);
    for (const { start, end } of facts.value.comments) isComment.fill(1, start, end);
    const code = tokens.value.filter(({ start }) => !isComment[start]);
    return { ok: true, value: new Version(file, facts.value, code, conventions) };
  }

  parentOf({ parent }: Unit): Unit | undefined {
    return this.facts.units[parent ?? -1];
  }

  /** Stored signatures are truncated, so a long one gets its parameters from the source. */
  signatureOf({ signature = "", name, nameAt, end }: Unit): string {
    const head = signature.indexOf(name);
    if (!signature.endsWith("…") || head === -1) return signature;
    const words = this.tokens.filter(({ start }) => nameAt <= start && start < end).map(({ text }) => text);
    let depth = 0;
    const last = words.findIndex((word) => {
      depth += Number(word === "(") - Number(word === ")");
      return word === ")" && depth === 0;
    });
    return last === -1 ? signature : signature.slice(0, head) + words.slice(0, last + 1).join(" ");
  }

  /** Each unit's code, without that of the listed units nested in it. The top level's key is `undefined`. */
  codeOf(units: ReadonlySet<Unit>): Map<Unit | undefined, string> {
    const { facts, file, conventions } = this;
    const all = [undefined, ...facts.units.filter((unit) => units.has(unit))];
    const SKIPPED = all.length;
    const owners = new Uint32Array(file.text.length + 1);
    for (const { start, end } of this.importStatements) owners.fill(SKIPPED, start, end);
    for (const [index, unit] of all.entries()) if (unit) owners.fill(index, unit.start, unit.end);
    const directives = facts.comments
      .map(({ start, end }) => ({ start, text: file.text.slice(start, end) }))
      .filter(({ text }) => conventions.directive?.test(text));
    // A callback's position is part of the enclosing function's code.
    const places = all.flatMap((unit) =>
      unit?.category === "callback" && unit.start > 0 ? [{ start: unit.start - 1, text: "\0" }] : [],
    );
    const texts = new Map<number, string[]>();
    for (const { start, text } of [...this.tokens, ...directives, ...places].sort((a, b) => a.start - b.start)) {
      append(texts, owners[start] ?? 0, text);
    }
    // Trim the markers for the ends of enclosing blocks, which share the unit's last token.
    return new Map(all.map((unit, index) => [unit, (texts.get(index) ?? []).join(" ").trimEnd()]));
  }

  get bindings(): Binding[] {
    const { flow } = this.facts;
    const used = new Set(flow.uses.map(({ place }) => slotOf(flow, place)));
    const bindingOf = ({ module, name, wildcard, place }: ImportFact, statement: Span): Binding => {
      const local = flow.places[place]?.name || name || "";
      const isExported = /^(export|pub)\b/.test(this.file.text.slice(statement.start, statement.end));
      return {
        key: [module, name, wildcard, local].join("\0"),
        local,
        isOpaque: wildcard === true || (name === undefined && !used.has(place)),
        isPassedOn: isExported || this.conventions.packageFile?.test(this.file.path) === true,
      };
    };
    return this.importStatements.flatMap((statement) =>
      flow.imports.filter(({ at }) => holds(statement, at)).map((fact) => bindingOf(fact, statement)),
    );
  }

  get exports(): string[] {
    return this.facts.flow.places.flatMap(({ base, name }) => (base === EXPORTS && name ? [name] : []));
  }

  /** Whether loading the file runs a call in a unit, other than an import. */
  runsAtLoad(unit: Unit): boolean {
    const { calls, imports } = this.facts.flow;
    const isImport = imports.some(({ at }) => holds(unit, at));
    return (
      unit.role === "value" && !unit.minor && !isImport && calls.some(({ fn, start }) => fn === 0 && holds(unit, start))
    );
  }
}
