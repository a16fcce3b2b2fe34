import type { FromSchema, JSONSchema } from "json-schema-to-ts";
import type { Call } from "../engine/call.js";
import type { Result } from "../model/result.js";

/** Plain JSON Schema that every model provider accepts: no `$ref`, `const`, formats or top-level unions. */
export type Parameters = JSONSchema & {
  type: "object";
  properties: Readonly<Record<string, object>>;
  required?: readonly string[];
  additionalProperties: false;
};

export type ArgumentsOf<P extends Parameters> = FromSchema<P, { keepDefaultedPropertiesOptional: true }>;

/** One answer in its two forms. */
export interface Answer<R extends Result = Result> {
  /** For programs. Never truncated. */
  result: R;
  /** For models: compact, within the size limit, and without the notes, which the registry adds. */
  render(): string;
}

type Unavailable = Answer<Result & { status: "unavailable" }>;

export interface Tool<Arguments = never, R extends Result = Result> {
  name: string;
  /** Other names that a call may use. They are not listed. */
  aliases?: readonly string[];
  description: string;
  parameters: Parameters;
  /** A call needs one of these parameters, which a schema without unions cannot express. */
  requiresOneOf?: readonly string[];
  /** It changes the project, so hosts serve it only if the user has turned edits on. */
  writes?: boolean;
  /** The result's fields when it is unavailable, or timed out before finding anything. */
  empty?: Omit<R, keyof Result>;
  /** Gets arguments that fit `parameters`. A bad call throws a `SightlineError`. */
  run(args: Arguments, call: Call): Promise<Answer<R> | Unavailable>;
}

/** An answer with only the reasons why there is none. The registry adds the tool's `empty` fields. */
export function unavailable(...notes: string[]): Unavailable {
  return { result: { status: "unavailable", notes }, render: () => "" };
}
