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

/** Whole chains for all entries would grow with the square of the nesting. */
const LONGEST_PARENT_CHAIN = 64;

/** The units of one file, whichever source gave them. */
export class Outline {
  constructor(
    readonly file: SourceFile,
    readonly language: string,
    /** In source order, each after the unit around it. */
    readonly units: readonly OutlineUnit[],
    /** Why it may lack something. */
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

  /** The units around a line or, more exactly, around a column of it. Innermost first. */
  around(line: number, column?: number): OutlineUnit[] {
    const onLine = unitsOnLine(this.units, line);
    const offset = column && this.file.lines.offsetAt({ line, column });
    // A function in a declaration's header, such as a default value, is not what the line is about.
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

  /** The smallest unit around a line that is worth naming. */
  enclosing(line: number, column?: number): OutlineUnit | undefined {
    return this.around(line, column).find(({ minor }) => !minor);
  }

  entry(unit: OutlineUnit): Entry {
    const { handle, name, kind, role, nodeKind, startLine, endLine, readLine, signature, doc, captures } = unit;
    const { path } = this.file;
    // A block that only adds methods to a type is no parent of its own: their owner stands for it.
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

/** It marks lines of its function, as `finally` does, and is nothing's parent by name. */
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
