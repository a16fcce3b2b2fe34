import { packageJson } from "../workspace/package.js";

export type Primitive = "string" | "character" | "number" | "boolean" | "list";

let byName: Map<string, Primitive> | undefined;

/** Which built-in type a name stands for, in any language. No project's type extends one. */
export function primitiveNamed(name: string): Primitive | undefined {
  byName ??= new Map(
    Object.entries(packageJson<Record<Primitive, string[]>>("grammars", "primitive-types.json")).flatMap(
      ([primitive, names]) => names.map((each) => [each, primitive as Primitive]),
    ),
  );
  return byName.get(name);
}
