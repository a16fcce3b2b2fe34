import { type OutputUnit, type Schema, Validator } from "@cfworker/json-schema";
import { closest, distance } from "fastest-levenshtein";

/** The closest candidate, if `word` could be a typo of it. */
export function likelyMeant(word: string, candidates: readonly string[]): string | undefined {
  if (candidates.length === 0) return undefined;
  const nearest = closest(word, candidates);
  return distance(word, nearest) <= Math.max(2, word.length / 3) ? nearest : undefined;
}

/** Why `value` does not fit the schema, naming the key; undefined when it fits. */
export function schemaProblem(schema: object, value: unknown): string | undefined {
  const { errors } = new Validator(schema as Schema, "7").validate(value);
  // Errors run from the outside in, so the last one is the most precise.
  const error = errors.at(-1);
  if (!error) return undefined;
  const key = pointerKeys(error.instanceLocation).join(".");
  if (error.keyword !== "false") return key ? `${key}: ${sentence(error)}` : sentence(error);
  const known = knownKeys(schema, errors.at(-2));
  const meant = likelyMeant(pointerKeys(error.instanceLocation).at(-1) ?? "", known);
  return `unknown key "${key}" (${meant ? `did you mean "${meant}"?` : `known: ${known.join(", ")}`})`;
}

function pointerKeys(pointer: string): string[] {
  const unescaped = (key: string) => decodeURI(key).replaceAll("~1", "/").replaceAll("~0", "~");
  return pointer.split("/").slice(1).map(unescaped);
}

function sentence({ error }: OutputUnit): string {
  return error
    .replace(/^Instance does not have required property (".*")/, "$1 is missing")
    .replace(/^Instance type "(\w+)" is invalid\. Expected (.*)\./, "expected $2, got $1")
    .replace(/^Instance does not match any of/, "expected one of")
    .replace(/\.$/, "");
}

function knownKeys(schema: object, refusal: OutputUnit | undefined): string[] {
  const keys = [...pointerKeys(refusal?.keywordLocation ?? "").slice(0, -1), "properties"];
  return Object.keys(keys.reduce<object>((node, key) => Reflect.get(node, key) ?? {}, schema));
}
