// Which of several functions of one name a call's arguments choose. One is ruled out only where that is certain.
import { type Primitive, primitiveNamed } from "../languages/primitive-types.js";
import { nameOfLink } from "../syntax/indexing/links.js";
import type { DeclaredParameter } from "../syntax/indexing/parameters.js";
import type { GivenArgument } from "../syntax/indexing/sites.js";
import type { Evaluator } from "./evaluator.js";
import type { LinkedFile } from "./linked-file.js";
import type { Target } from "./target.js";
import { isInside } from "./values.js";

/** What a literal of each kind can be converted to, beside its own. */
const WIDER: Partial<Record<Primitive, Primitive>> = { character: "number", number: "character" };

interface ArgumentType {
  name?: string;
  primitive?: Primitive;
}

export class Overloads {
  constructor(private readonly evaluator: Evaluator) {}

  parametersOf({ path, position }: Target): readonly DeclaredParameter[] | undefined {
    return this.evaluator.files.at(path)?.outline.parameters?.[position];
  }

  /** Whether two functions take the same number of parameters, and with `exactly`, of the same types. */
  areAlike(a: Target, b: Target, exactly: boolean): boolean {
    const [left, right] = [this.parametersOf(a), this.parametersOf(b)];
    if (!left || !right) return true;
    return left.length === right.length && (!exactly || left.every(({ type }, at) => type === right[at]?.type));
  }

  /** Whether each parameter's type may be the original's under another name: a type parameter, an alias, a translation. */
  mayBeAlike(method: Target, original: Target): boolean {
    const { files } = this.evaluator;
    const [own, home] = [files.at(method.path), files.at(original.path)];
    const mayDiffer = (type: string, other = "") => {
      if (own?.language !== home?.language || home?.link(home.topLevelPlace(type.replace(/\W+$/, "")) ?? -1).isOpen)
        return true;
      return home?.language.scopes.prototypes === true && !(primitiveNamed(type) && primitiveNamed(other));
    };
    const given = this.parametersOf(method) ?? [];
    const fits = ({ type }: DeclaredParameter, at: number) =>
      type === given[at]?.type || mayDiffer(type, given[at]?.type);
    return this.areAlike(method, original, false) && (this.parametersOf(original) ?? []).every(fits);
  }

  /** Whether a function is an extension method for exactly the type that a receiver is declared with. */
  extends(method: Target, file: LinkedFile, receiver: number): boolean {
    const [first] = this.parametersOf(method) ?? [];
    const extended = first?.isReceiver ? first.type : this.evaluator.files.unitOf(method)?.owner;
    return extended !== undefined && extended === this.typeNameOf(file, receiver);
  }

  /** Those that the arguments may choose. None only if their number fits none. */
  choose<T extends Target>(
    candidates: readonly T[],
    file: LinkedFile,
    given: readonly GivenArgument[] | undefined,
  ): T[] {
    if (!given) return [...candidates];
    const fitting = candidates.filter((each) => this.takes(each, given.length));
    if (fitting.length < 2) return fitting;
    const types = given.map((argument) => this.typeOf(file, argument));
    const possible = fitting.filter(
      (each) =>
        this.parametersOf(each)?.[0]?.isReceiver ||
        types.every((type, at) => mayTake(this.parametersOf(each)?.[at], type)),
    );
    const left = possible.length > 0 ? possible : fitting;
    return left.filter((each) => !left.some((other) => this.isBetter(other, each, types)));
  }

  private takes(target: Target, count: number): boolean {
    const parameters = this.parametersOf(target);
    // A definition does not repeat the defaults of its prototype.
    const mayOmit = this.evaluator.files.unitOf(target)?.owner !== undefined;
    if (!parameters) return true;
    const required = parameters.filter(({ isOptional, isRest, isReceiver }) => !isOptional && !isRest && !isReceiver);
    return (
      (mayOmit || count >= required.length) && (count <= parameters.length || parameters.some(({ isRest }) => isRest))
    );
  }

  /** Whether the first overload fits better: wherever the two differ, it has exactly the argument's type. */
  private isBetter(better: Target, worse: Target, types: readonly ArgumentType[]): boolean {
    const [left, right] = [this.parametersOf(better), this.parametersOf(worse)];
    if (!left || !right || [...left, ...right].some(({ isRest, isReceiver }) => isRest || isReceiver)) return false;
    const differing = types
      .map((type, at) => ({ type, a: left[at]?.type, b: right[at]?.type }))
      .filter(({ a, b }) => a !== b);
    return differing.length > 0 && differing.every(({ type, a, b }) => isExactly(a, type) && !isExactly(b, type));
  }

  private typeOf(file: LinkedFile, argument: GivenArgument): ArgumentType {
    if (argument === null) return {};
    if (typeof argument === "string") return { primitive: argument };
    const name = this.typeNameOf(file, argument);
    return { name, primitive: name === undefined ? undefined : primitiveNamed(name) };
  }

  private typeNameOf(file: LinkedFile, place: number): string | undefined {
    const { types, resultOf, isConstructed, kind } = file.link(place);
    if (types) return types.length === 1 ? nameOfLink(file.link(types[0] ?? -1)) || undefined : undefined;
    if (resultOf && isConstructed) return nameOfLink(file.link(resultOf[0])) || undefined;
    const [origin, ...others] = kind === "field" ? this.evaluator.originsOf(file, place) : [];
    const isTyped = origin && others.length === 0 && isInside(origin) && origin.file.link(origin.place).types;
    return isTyped ? this.typeNameOf(origin.file, origin.place) : undefined;
  }
}

/** One built-in type never stands for another of a different kind. */
function mayTake(parameter: DeclaredParameter | undefined, { primitive }: ArgumentType): boolean {
  const wanted = parameter && primitiveNamed(parameter.type);
  if (!wanted || !primitive || wanted === "list") return true;
  return wanted === primitive || WIDER[primitive] === wanted;
}

function isExactly(parameter = "", { name, primitive }: ArgumentType): boolean {
  if (name !== undefined) return parameter === name;
  // A number's literal fits several types, and its suffix is not kept.
  return primitive !== undefined && primitive !== "number" && primitiveNamed(parameter) === primitive;
}
