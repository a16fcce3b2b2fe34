import { itemAt } from "../model/collections.js";
import type { Entry, Provenance } from "../model/entry.js";
import { holds } from "../model/lines.js";
import type { FileFacts, Unit } from "../syntax/facts.js";
import type { SourceFile } from "../workspace/source-file.js";
import { unitsOnLine } from "./units-on-line.js";

/** A unit with its provenance, where that is not tree-sitter alone. */
export interface OutlineUnit extends Unit {
  provenance?: Provenance;
}

/** Without a limit, the chains of all entries would grow quadratically with nesting depth. */
const LONGEST_PARENT_CHAIN = 64;

/** The units of one file, from whichever source. */
export class Outline {
  constructor(
    readonly file: SourceFile,
    readonly language: string,
    /** In source order, each after the unit around it. */
    readonly units: readonly OutlineUnit[],
    /** Reasons why units may be missing. */
    readonly gaps: readonly string[],
    /** Absent where no grammar parsed the file. */
    readonly facts?: FileFacts,
  ) {}

  parentOf(unit: Unit): OutlineUnit | undefined {
    return unit.parent === undefined ? undefined : itemAt(this.units, unit.parent);
  }

  /** Innermost first. */
  ancestorsOf(unit: Unit, most = Number.POSITIVE_INFINITY): OutlineUnit[] {
    const ancestors: OutlineUnit[] = [];
    for (let parent = this.parentOf(unit); parent && ancestors.length < most; parent = this.parentOf(parent)) {
      ancestors.push(parent);
    }
    return ancestors;
  }

  /** The units that contain a line, or a position if `column` is given. Innermost first. */
  around(line: number, column?: number): OutlineUnit[] {
    const onLine = unitsOnLine(this.units, line);
    const offset = column && this.file.lines.offsetAt({ line, column });
    // For a line that opens a declaration, prefer the declaration to a one-line function in its header.
    const isInHeader = (unit: Unit) => {
      const parent = this.parentOf(unit);
      return unit.startLine === unit.endLine && parent?.startLine === line && parent.endLine > line;
    };
    const inner = onLine.filter((unit) =>
      offset === undefined || unit.category === "symbol" ? !isInHeader(unit) : holds(unit, offset),
    );
    const innermost = inner.findLast((unit) => offset !== undefined && holds(unit, offset)) ?? smallestOf(inner);
    return innermost ? [innermost, ...this.ancestorsOf(innermost)] : [];
  }

  /** The smallest unit around a line, skipping minor ones. */
  enclosing(line: number, column?: number): OutlineUnit | undefined {
    return this.around(line, column).find(({ minor }) => !minor);
  }

  entry(unit: OutlineUnit): Entry {
    const { handle, name, kind, role, nodeKind, startLine, endLine, readLine, signature, doc, captures } = unit;
    const { path } = this.file;
    // A block that adds methods to a type, such as Rust's `impl`, is left out: the methods' owner is the parent.
    const lineage = [unit, ...this.ancestorsOf(unit, LONGEST_PARENT_CHAIN).filter((parent) => !isMarker(parent))]
      .filter(({ category }, index, chain) => category !== "region" || !chain[index - 1]?.owner)
      .reverse();
    return {
      handle,
      name,
      kind,
      role,
      nodeKind: nodeKind || undefined,
      language: this.language,
      embeddedLanguage: unit.embeddedLanguage,
      path,
      startLine,
      endLine,
      parentChain: lineage.flatMap(({ owner, name }) => (owner ? [owner, name] : [name])).slice(0, -1),
      signature: signature || undefined,
      decorators: unit.decorators,
      doc,
      exported: unit.exported || undefined,
      flags: [...unit.flags],
      captures: unit.category === "callback" || captures.length > 0 ? [...captures] : undefined,
      read: { path, offset: readLine, limit: endLine - readLine + 1 },
      provenance: unit.provenance ?? { range: "tree-sitter", name: ["tree-sitter"] },
    };
  }
}

/** A unit such as a `finally` block, which marks lines of a function and is left out of parent chains. */
function isMarker({ category, minor, fn }: Unit): boolean {
  return category === "callback" && minor && fn === undefined;
}

function smallestOf<T extends Unit>(units: readonly T[]): T | undefined {
  const lineCount = ({ startLine, endLine }: Unit) => endLine - startLine;
  return units.reduce<T | undefined>((best, unit) => {
    if (!best) return unit;
    const isInsideBest = unit.start < best.end;
    return isInsideBest || lineCount(unit) < lineCount(best) ? unit : best;
  }, undefined);
}
