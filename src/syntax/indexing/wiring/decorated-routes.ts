// Routes that a decorator, an annotation or an attribute declares. Grammars differ too much here, so these are read as text.
import type { DecoratorRules } from "../../../languages/route-model.js";
import { groupBy } from "../../../model/collections.js";
import type { Unit } from "../../facts.js";
import { type FileCalls, matchOf } from "./calls.js";
import type { RouteFact } from "./facts.js";
import { ANY_METHOD, joinPaths, methodsIn } from "./paths.js";

const STRING = String.raw`"(?:\\.|[^"\\])*"|'[^']*'`;
const DECORATOR = new RegExp(
  String.raw`(?:@|\[|,)\s*(?:\w+\.)*(\w+)\s*(?:\(((?:${STRING}|[^()"']|\([^()]*\))*)\))?`,
  "g",
);
const PATHS = new RegExp(String.raw`(?:^\s*|\b(?:value|path|template)\s*[:=]\s*)[{[]?\s*((?:(?:${STRING})\s*,?\s*)+)`);

export interface Decorator {
  name: string;
  /** The text between its parentheses. */
  given: string;
}

export function decoratorsOf({ start, nameAt, decorators }: Unit, text: string): Decorator[] {
  const found = decorators ? [...text.slice(start, nameAt).matchAll(DECORATOR)] : [];
  return found.map(([, name = "", given = ""]) => ({ name, given }));
}

export function stringsGivenTo({ given }: Decorator): string[] {
  return [...(PATHS.exec(given)?.[1]?.matchAll(new RegExp(STRING, "g")) ?? [])].map(([quoted]) => quoted.slice(1, -1));
}

export function decoratedRoutes(calls: FileCalls, rules: DecoratorRules): RouteFact[] {
  const { units } = calls.extraction.facts;
  return units.flatMap((unit, position) => {
    const type = units[unit.parent ?? -1];
    if (unit.role === "type" || !type) return [];
    const prefixes = decoratorsOf(type, calls.text).filter(({ name }) => rules.prefix && matchOf(rules.prefix, name));
    return declaredOn(decoratorsOf(unit, calls.text), rules).flatMap(({ method, path }) =>
      orEmpty(/^~?\//.test(path) && rules.absolutePaths ? [] : prefixes.flatMap(stringsGivenTo)).map((prefix) => ({
        method,
        path: joinPaths(prefix, path.replace(/^~/, ""))
          .replace(/\[controller\]/gi, type.name.replace(/Controller$/, ""))
          .replace(/\[action\]/gi, unit.name),
        handler: { unit: position },
        line: unit.startLine,
        column: 1,
        unit: position,
        isCertain: true,
        isDecorated: true,
      })),
    );
  });
}

/** One decorator may give the method and another the path. */
function declaredOn(decorators: readonly Decorator[], rules: DecoratorRules): { method: string; path: string }[] {
  const found = decorators.flatMap((decorator) => {
    const match = matchOf(rules.route, decorator.name);
    const given = /\bmethod\s*=[^=]*/.exec(decorator.given)?.[0];
    return match ? [{ methods: methodsIn(match.groups?.method ?? given), paths: stringsGivenTo(decorator) }] : [];
  });
  const parts = groupBy(found, ({ methods }) => methods.length > 0);
  const sharedPaths = parts.get(false)?.flatMap(({ paths }) => paths) ?? [];
  const declared = parts.get(true) ?? (found.length > 0 ? [{ methods: [ANY_METHOD], paths: [] }] : []);
  return declared.flatMap(({ methods, paths }) =>
    methods.flatMap((method) => orEmpty(paths.length > 0 ? paths : sharedPaths).map((path) => ({ method, path }))),
  );
}

const orEmpty = (paths: readonly string[]) => (paths.length > 0 ? paths : [""]);
