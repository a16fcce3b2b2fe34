// Types that do little but hand calls on. One forwarding method says nothing; the ratio over the whole type does.
import path from "node:path";
import { groupBy, itemAt } from "../model/collections.js";
import { bareName } from "../resolve/linked-files.js";
import type { Unit } from "../syntax/facts.js";
import type { Outline } from "./outline.js";

const LEAST_METHODS = 3;
const LEAST_RATIO = 0.8;
const NAMED_AS_ADAPTER = /(Adapter|Adaptor|Wrapper|Proxy|Decorator|Bridge)$/;

export interface Delegator {
  handle: string;
  path: string;
  startLine: number;
  /** A `facade` fronts several objects and an `adapter` translates for one. A `pass-through` adds nothing. */
  kind: "pass-through" | "adapter" | "facade";
  /** Without constructors. */
  methods: number;
  forwarding: number;
  ratio: number;
  /** The members that it hands calls to. */
  to: string[];
}

interface Method {
  outline: Outline;
  unit: Unit;
}

/** Those that add nothing come first. */
export function delegatorsIn(outlines: readonly Outline[]): Delegator[] {
  const methods = outlines.flatMap((outline) =>
    outline.units.filter(({ role, fn }) => role === "method" && fn !== undefined).map((unit) => ({ outline, unit })),
  );
  const delegators = [...groupBy(methods, typeKeyOf).values()].flatMap((own) => asDelegator(own) ?? []);
  const addsNothing = ({ kind }: Delegator) => Number(kind === "pass-through");
  return delegators.sort((a, b) => addsNothing(b) - addsNothing(a) || b.forwarding - a.forwarding);
}

/** Methods that name their type from outside of it may be spread over a folder. */
function typeKeyOf({ outline: { file }, unit: { owner, parent } }: Method): string {
  return owner ? `${bareName(owner)} ${path.posix.dirname(file.path)}` : `${parent} ${file.path}`;
}

function asDelegator(all: readonly Method[]): Delegator | undefined {
  const methods = all.filter(({ unit }) => !unit.isConstructor);
  const forwards = methods.flatMap(({ unit }) => unit.forwards ?? []);
  const ratio = forwards.length / methods.length;
  if (methods.length < LEAST_METHODS || ratio < LEAST_RATIO) return undefined;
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
