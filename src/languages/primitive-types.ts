import { packageJson } from "../workspace/package.js";

export type Primitive = "string" | "character" | "number" | "boolean" | "list";

let byName: Map<string, Primitive> | undefined;

/** The built-in type that a name refers to, in any language. Project types are assumed never to extend one. */
export function primitiveNamed(name: string): Primitive | undefined {
  byName ??= new Map(
    Object.entries(packageJson<Record<Primitive, string[]>>("grammars", "primitive-types.json")).flatMap(
      ([primitive, names]) => names.map((each) => [each, primitive as Primitive]),
    ),
  );
  return byName.get(name);
}
