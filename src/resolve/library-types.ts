// Whether a value is surely of a type that the project does not define, such as a string or a library's list.
import { primitiveNamed } from "../languages/primitive-types.js";
import type { PlaceId } from "../syntax/flow-facts.js";
import { type Link, nameOfLink } from "../syntax/indexing/links.js";
import type { Evaluator } from "./evaluator.js";
import type { LinkedFile } from "./linked-file.js";
import { isInside, linkOf } from "./values.js";

/** A value that is further than this from its declared type counts as unknown. */
const DEEPEST = 20;

export class LibraryTypes {
  private depth = 0;
  private readonly known = new Map<Link, string | undefined>();

  constructor(private readonly evaluator: Evaluator) {}

  /** The name of that type. */
  of(file: LinkedFile, place: PlaceId): string | undefined {
    const link = file.link(place);
    if (!this.known.has(link) && this.depth < DEEPEST) {
      this.known.set(link, undefined);
      this.depth++;
      this.known.set(link, this.find(file, place));
      this.depth--;
    }
    return this.known.get(link);
  }

  private find(file: LinkedFile, place: PlaceId): string | undefined {
    const { kind, types, from = [], literal, resultOf, isConstructed, imported } = file.link(place);
    if (types) return common(types.map((type) => this.named(file, type)));
    if (kind === "parameter" || kind === "self") return undefined;
    if (literal && from.length === 0) return literal;
    if (resultOf) return isConstructed ? this.named(file, resultOf[0]) : this.resultOf(file, ...resultOf);
    const origins = kind === "field" || kind === "global" || imported ? this.evaluator.originsOf(file, place) : [];
    const declared = origins.map((origin) => (isInside(origin) ? this.of(origin.file, origin.place) : undefined));
    const isDeclaredHere = from.length > 0 && !origins.some(isInside);
    return common([...from.map((source) => this.of(file, source)), ...(isDeclaredHere ? [] : declared)]);
  }

  private resultOf(file: LinkedFile, callee: PlaceId, index: number): string | undefined {
    const results = this.evaluator.valuesOf(file, callee).map((value) => {
      const result = isInside(value) ? linkOf(value).results?.[index] : undefined;
      return isInside(value) && result !== undefined && value.file.link(result).types
        ? this.of(value.file, result)
        : undefined;
    });
    return common(results);
  }

  /** The type that a place in a declaration names. */
  private named(file: LinkedFile, place: PlaceId): string | undefined {
    const link = file.link(place);
    const name = nameOfLink(link);
    if (link.literal === "list") return link.literal;
    if (link.kind === undefined && link.from) return common(link.from.map((each) => this.named(file, each)));
    const isDefined = this.evaluator.files.symbolsNamed(name, file).some(({ role }) => role === "type");
    if (link.kind === "global" && !isDefined && primitiveNamed(name)) return name;
    // Without the tags that say which names are type parameters, any name may be one.
    if (link.isOpen || !file.language.query.includes("@open")) return undefined;
    const values = this.evaluator.valuesOf(file, place);
    const isOutside = values.length > 0 && values.every((value) => value === "builtin" || value === "foreign");
    // An import that leads nowhere may still mean the project's type of that name.
    const isSure = !isDefined || link.kind === "global" || file.language.scopes.packages;
    return isOutside && isSure ? name : undefined;
  }
}

const common = (names: readonly (string | undefined)[]) => (names.every(Boolean) ? names[0] : undefined);
