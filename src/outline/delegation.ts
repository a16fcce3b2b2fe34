// Finds types that mostly forward calls. One forwarding method means little, so the ratio over the whole type decides.
import path from "node:path";
import { groupBy, itemAt } from "../model/collections.js";
import { bareName } from "../resolve/linked-files.js";
import type { Unit } from "../syntax/facts.js";
import type { Outline } from "./outline.js";

const MIN_METHODS = 3;
const MIN_RATIO = 0.8;
const NAMED_AS_ADAPTER = /(Adapter|Adaptor|Wrapper|Proxy|Decorator|Bridge)$/;

export interface Delegator {
  handle: string;
  path: string;
  startLine: number;
  /**
   * A `facade` forwards to several objects, an `adapter` to one under other names, a `pass-through` to one unchanged.
   */
  kind: "pass-through" | "adapter" | "facade";
  /** Not counting constructors. */
  methods: number;
  forwarding: number;
  ratio: number;
  /** The members that it forwards to. */
  to: string[];
}

interface Method {
  outline: Outline;
  unit: Unit;
}

/** Pass-throughs come first, since they are the likeliest to be removable. */
export function delegatorsIn(outlines: readonly Outline[]): Delegator[] {
  const methods = outlines.flatMap((outline) =>
    outline.units.filter(({ role, fn }) => role === "method" && fn !== undefined).map((unit) => ({ outline, unit })),
  );
  const delegators = [...groupBy(methods, typeKeyOf).values()].flatMap((own) => asDelegator(own) ?? []);
  const addsNothing = ({ kind }: Delegator) => Number(kind === "pass-through");
  return delegators.sort((a, b) => addsNothing(b) - addsNothing(a) || b.forwarding - a.forwarding);
}

/** Identifies a method's type. Methods declared outside their type, as in Go, may be spread over a folder. */
function typeKeyOf({ outline: { file }, unit: { owner, parent } }: Method): string {
  return owner ? `${bareName(owner)} ${path.posix.dirname(file.path)}` : `${parent} ${file.path}`;
}

function asDelegator(all: readonly Method[]): Delegator | undefined {
  const methods = all.filter(({ unit }) => !unit.isConstructor);
  const forwards = methods.flatMap(({ unit }) => unit.forwards ?? []);
  const ratio = forwards.length / methods.length;
  if (methods.length < MIN_METHODS || ratio < MIN_RATIO) return undefined;
  const { outline, unit } = itemAt(methods, 0);
  const name = bareName(unit.owner ?? outline.parentOf(unit)?.name ?? "");
  const type = unit.owner
    ? outline.units.find((each) => each.role === "type" && each.name === name)
    : outline.parentOf(unit);
  const to = [...new Set(forwards.map(({ member }) => member))];
  return {
    handle: type?.handle ?? name,
    path: outline.file.path,
    startLine: (type ?? unit).startLine,
    kind: kindOf(name, to, forwards),
    methods: methods.length,
    forwarding: forwards.length,
    ratio,
    to,
  };
}

function kindOf(name: string, to: readonly string[], forwards: readonly { isVerbatim: boolean }[]): Delegator["kind"] {
  if (to.length > 1 || name.endsWith("Facade")) return "facade";
  const mostlyTranslates = forwards.filter(({ isVerbatim }) => isVerbatim).length <= forwards.length / 2;
  return NAMED_AS_ADAPTER.test(name) || mostlyTranslates ? "adapter" : "pass-through";
}
