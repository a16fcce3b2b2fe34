// Reads tree-sitter's query language into plain patterns.
import { Lines } from "../../model/lines.js";

interface Modifiers {
  field?: string;
  captures: string[];
  quantifier?: string;
  /** No named node may come between it and what stands before it. */
  isAnchored: boolean;
  /** No named node may follow it. */
  isLast: boolean;
}

export interface NodeShape {
  shape: "node";
  /** Absent for a wildcard. */
  type?: string;
  /** False for a token, and for the wildcard that takes tokens too. */
  isNamed: boolean;
  supertype?: string;
  lacks: string[];
  children: Pattern[];
}

type Shape = NodeShape | { shape: "choice" | "siblings"; children: Pattern[] };
export type Pattern = Shape & Modifiers;

export interface Operand {
  text: string;
  isCapture: boolean;
}

export interface Predicate {
  operator: string;
  operands: Operand[];
}

/** A pattern at the top of a query, with all the predicates that stand in it. */
export interface Rule {
  pattern: Pattern;
  predicates: Predicate[];
}

const TOKEN = /;.*|"(?:[^"\\\n]|\\.)*"|#[\w-]+[?!]?|@?[\w-][\w.-]*|\S/g;
const WORD = /^[\w-]/;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", 0: "\0" };

export function parseQuery(source: string): Rule[] {
  return new QueryReader(source).rules();
}

class QueryReader {
  private readonly tokens: RegExpExecArray[];
  private at = 0;
  private predicates: Predicate[] = [];

  constructor(private readonly source: string) {
    this.tokens = [...source.matchAll(TOKEN)].filter(([token]) => !token.startsWith(";"));
  }

  rules(): Rule[] {
    const rules: Rule[] = [];
    while (this.peek()) {
      this.predicates = [];
      rules.push({ pattern: this.pattern(false), predicates: this.predicates });
    }
    return rules;
  }

  private pattern(isAnchored: boolean): Pattern {
    const field = this.peek(1) === ":" ? this.word() : undefined;
    if (field) this.take();
    const pattern: Pattern = Object.assign(this.shape(), { field, captures: [], isAnchored, isLast: false });
    while (/^[@?*+]/.test(this.peek())) {
      const suffix = this.take();
      if (suffix.startsWith("@")) pattern.captures.push(suffix.slice(1));
      else pattern.quantifier = suffix;
    }
    return pattern;
  }

  private shape(): Shape {
    const leaf = (type?: string): Shape => ({ shape: "node", type, isNamed: false, lacks: [], children: [] });
    if (this.peek().startsWith('"')) return leaf(this.string());
    if (this.skip("_")) return leaf();
    if (this.skip("[")) return { shape: "choice", children: this.childrenUntil("]") };
    if (!this.skip("(")) throw this.unexpected();
    if (!WORD.test(this.peek())) return { shape: "siblings", children: this.childrenUntil(")") };
    const name = this.word();
    const [supertype, type] = this.skip("/") ? [name, this.word()] : [undefined, name === "_" ? undefined : name];
    const lacks: string[] = [];
    return { shape: "node", type, isNamed: true, supertype, lacks, children: this.childrenUntil(")", lacks) };
  }

  private childrenUntil(closer: string, lacks?: string[]): Pattern[] {
    const children: Pattern[] = [];
    let isAnchored = false;
    while (!this.skip(closer)) {
      if (this.skip(".")) isAnchored = true;
      else if (lacks && this.skip("!")) lacks.push(this.word());
      else if (this.peek() === "(" && this.peek(1).startsWith("#")) this.predicate();
      else {
        children.push(this.pattern(isAnchored));
        isAnchored = false;
      }
    }
    const last = children.at(-1);
    if (last) last.isLast = isAnchored;
    return children;
  }

  private predicate(): void {
    this.take();
    const operator = this.take().slice(1);
    const operands: Operand[] = [];
    while (!this.skip(")")) {
      if (this.peek().startsWith("@")) operands.push({ text: this.take().slice(1), isCapture: true });
      else operands.push({ text: this.peek().startsWith('"') ? this.string() : this.word(), isCapture: false });
    }
    this.predicates.push({ operator, operands });
  }

  private string(): string {
    if (this.peek().length === 1) throw this.unexpected();
    return this.take()
      .slice(1, -1)
      .replace(/\\(.)/g, (_, escaped: string) => ESCAPES[escaped] ?? escaped);
  }

  private word(): string {
    if (!WORD.test(this.peek())) throw this.unexpected();
    return this.take();
  }

  private peek(ahead = 0): string {
    return this.tokens[this.at + ahead]?.[0] ?? "";
  }

  private take(): string {
    return this.tokens[this.at++]?.[0] ?? "";
  }

  private skip(token: string): boolean {
    return this.peek() === token && this.take() !== "";
  }

  private unexpected(): Error {
    const token = this.tokens[this.at];
    if (!token) return new Error("a bracket is never closed");
    const lines = new Lines(this.source);
    return new Error(`${token[0]} is out of place in: ${lines.slice(lines.lineAt(token.index)).trim()}`);
  }
}
