// The constructs that decide the order of execution. `lifecycle/paths` builds its control-flow graph from these.
import type { Span } from "../model/lines.js";

/** An expression without its parentheses and casts. */
export interface Operand extends Span {
  /** Absent for an expression that has no place, such as a literal. */
  place?: number;
}

interface Construct extends Span {
  fn: number;
}

export const OPERATORS = ["not", "and", "or", "equal", "unequal"] as const;

export interface Test extends Construct {
  kind: "test";
  operator: (typeof OPERATORS)[number];
  operands: Operand[];
}

export interface Branch extends Construct {
  kind: "branch";
  condition: Operand;
  whenTrue?: Span;
  whenFalse?: Span;
}

export interface Case extends Span {
  values: Operand[];
  isDefault: boolean;
}

export interface Switch extends Construct {
  kind: "switch";
  /** Absent in a switch whose cases are conditions. */
  subject?: Operand;
  cases: Case[];
  fallsThrough: boolean;
  takesBreak: boolean;
  /** One of its cases always runs. */
  isExhaustive: boolean;
}

export interface Loop extends Construct {
  kind: "loop";
  body: Span;
  condition?: Operand;
  update?: Span;
  /** Its body runs before the first test. */
  testsLast: boolean;
  /** The loop has no condition, and ends only by a jump. */
  isEndless: boolean;
  /** For a generator expression, which runs as it is consumed: its value, and the part that is evaluated at once. */
  lazy?: { value: number; eager?: Span };
}

export interface Handler extends Span {
  /** It has neither code nor a comment. */
  isEmpty: boolean;
  /** It also catches the signals that should end the program. */
  isBroad: boolean;
}

export interface Try extends Construct {
  kind: "try";
  body: Span;
  handlers: Handler[];
  /** The `else` block, which runs if the body did not throw. */
  otherwise?: Span;
  finalizer?: Span;
}

export interface Jump extends Construct {
  kind: "return" | "throw" | "break" | "continue" | "goto";
  label?: string;
  value?: Operand;
}

export interface Labelled extends Construct {
  kind: "labelled";
  label: string;
}

export interface Await extends Construct {
  kind: "await";
  value?: number;
}

/** An assignment of a literal or of a test's result. Such values have no place, so no move describes them. */
export interface Assignment extends Construct {
  kind: "assignment";
  target: number;
  /** Set for a property of an object literal. `target` is then the object. */
  key?: string;
  value: Operand;
}

export type Control = Test | Branch | Switch | Loop | Try | Jump | Labelled | Await | Assignment;
export type ControlOf<Kind extends Control["kind"]> = Control & { kind: Kind };
