// Normalises and validates a model's tool arguments. Hosts load this without the engine.
import { SightlineError } from "../model/errors.js";
import { schemaProblem } from "../model/schema.js";
import type { ToolListing } from "./catalogue.js";

/** Names, paths and patterns are echoed in answers and passed on command lines, so their length is limited. */
const LONGEST_TEXT = 6_000;
const FREE_TEXTS = ["source", "sourceSnippet", "rule", "query", "focus"];

const FILE_KEYS = ["file", "filePath", "filepath", "fileName", "filename"];
/** Other tools' names for our parameters. A synonym applies only if the tool has no parameter of that name. */
const SYNONYMS: Readonly<Record<string, readonly string[]>> = {
  path: [...FILE_KEYS, "paths"],
  paths: [...FILE_KEYS, "path", "files", "filePaths"],
  symbol: ["name", "symbolName", "handle"],
  symbols: ["names"],
  query: ["name", "symbol"],
  pattern: ["query"],
  kinds: ["kind"],
  line: ["lineNumber"],
  language: ["lang"],
  lang: ["language"],
};

interface Shape {
  type?: string;
  enum?: readonly unknown[];
  items?: Shape;
  properties?: Readonly<Record<string, Shape>>;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The arguments in the form of the tool's schema. Throws one error that names every mistake. */
export function checkedArguments(tool: ToolListing, sent: unknown): Record<string, unknown> {
  const { properties, required = [] } = tool.parameters;
  const args = coerce(sent ?? {}, { type: "object", properties });
  // Suggested calls in our answers include a `tool` key, and must work when passed back unchanged.
  if (isRecord(args) && args.tool === tool.name) delete args.tool;
  const problems = isRecord(args) ? problemsIn(tool, args) : [schemaProblem(tool.parameters, args)];
  if (isRecord(args) && problems.length === 0) return args;
  const usage = Object.keys(properties).map((key) => (required.includes(key) ? key : `${key}?`));
  throw new SightlineError("bad-argument", `${tool.name}: ${problems.join("; ")}`, `It takes ${usage.join(", ")}.`);
}

function problemsIn({ parameters, requiresOneOf }: ToolListing, args: Record<string, unknown>): string[] {
  const choices = [...(parameters.required ?? []).map((key) => [key]), ...(requiresOneOf ? [requiresOneOf] : [])];
  const missing = choices.filter((keys) => !keys.some((key) => key in args)).map(([key]) => `"${key}" is missing`);
  const isOverlong = (value: unknown) => typeof value === "string" && value.length > LONGEST_TEXT;
  const wrong = Object.entries(args).flatMap(([key, value]) => {
    const problem = schemaProblem({ properties: parameters.properties, additionalProperties: false }, { [key]: value });
    if (problem) return problem;
    const isTooLong = !FREE_TEXTS.includes(key) && [value].flat().some(isOverlong);
    return isTooLong ? `${key} has over ${LONGEST_TEXT} characters` : [];
  });
  return [...missing, ...wrong];
}

/** Converts a value if its meaning is unambiguous, and leaves the rest for validation to reject. */
function coerce(value: unknown, shape: Shape, key = ""): unknown {
  const decoded = typeof value === "string" && shape.type !== "string" ? fromJson(value) : value;
  switch (shape.type) {
    case "string":
      if (Array.isArray(value) && value.length === 1) return coerce(value[0], shape);
      return typeof value === "number" ? String(value) : value;
    case "integer":
    case "number":
      return typeof decoded === "number" ? decoded : value;
    case "boolean":
      return typeof decoded === "boolean" ? decoded : value;
    case "array": {
      const { items = {} } = shape;
      // Only lists of keywords are split at commas, since a path or a handle may contain one.
      const isKeywords = typeof value === "string" && (items.enum !== undefined || key === "kinds");
      const list = Array.isArray(decoded) ? decoded : isKeywords ? value.trim().split(/\s*,\s*/) : [value];
      return list.map((item) => coerce(item, items));
    }
    case "object":
      return isRecord(decoded) && shape.properties ? coerceFields(decoded, shape.properties) : value;
    default:
      return value;
  }
}

function coerceFields(given: Record<string, unknown>, properties: Readonly<Record<string, Shape>>): object {
  // Some providers fill every parameter that the model left out with null.
  const sent = new Map(Object.entries(given).filter(([, value]) => value !== null && value !== undefined));
  const fields = new Map<string, unknown>();
  for (const [key, value] of sent) {
    const meant = parameterFor(key, value, properties);
    const name = meant === undefined || sent.has(meant) || fields.has(meant) ? key : meant;
    fields.set(name, coerce(value, (Object.hasOwn(properties, name) && properties[name]) || {}, name));
  }
  return Object.fromEntries(fields);
}

function parameterFor(key: string, value: unknown, properties: Readonly<Record<string, Shape>>): string | undefined {
  const camelCase = key.replace(/[_-]([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const known = Object.keys(properties);
  const name = known.find((each) => each === camelCase) ?? known.find((each) => SYNONYMS[each]?.includes(camelCase));
  const isList = Array.isArray(typeof value === "string" ? fromJson(value) : value);
  return name && isList && known.includes(`${name}s`) ? `${name}s` : name;
}

function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
