// Which calls a new signature may break.
import { compatibleRenames, outermostIndex, parseSignature } from "../../guard/edit/signatures.js";
import { holds } from "../../model/lines.js";
import type { Side } from "./changed-units.js";

export interface SignatureChange {
  /** Any call may fail when it runs. */
  breaksAll: boolean;
  /** The old names of renamed parameters, which break the calls that pass an argument by name. */
  renamed: string[];
  /** Whose type a checker may now reject, where nothing changes at run time. */
  retyped?: "arguments" | "result";
}

const TAKES_ANYTHING = ["", "any", "unknown"];

export function signatureChange(before: Side, after: Side): SignatureChange {
  const { version, unit } = before;
  const parameters = version.facts.flow.places.filter(({ kind, at }) => kind === "parameter" && holds(unit, at));
  const renames = (old: string, now: string, name: string) => {
    const renamed = compatibleRenames(old, now, name, (word) => parameters.some((each) => each.name === word));
    return { breaksAll: renamed === undefined, renamed: renamed ?? [] };
  };
  const { annotations } = version.conventions;
  const [old, now] = [before, after].map((side) => (annotations ? annotatedOf(side) : undefined));
  if (!old || !now) return renames(withoutDefaults(before), withoutDefaults(after), unit.name);
  const change = renames(old.untyped, now.untyped, "");
  if (annotations === "advisory") return change;
  const isWidened = (type: string[], at: number) => accepts(now.parameters[at] ?? [], type);
  if (!old.parameters.every(isWidened) || old.generics !== now.generics) return { ...change, retyped: "arguments" };
  // A return type that comes or goes mostly spells what was inferred.
  const isNarrowed = now.result.length === 0 || accepts(old.result, now.result);
  return isNarrowed ? change : { ...change, retyped: "result" };
}

/** Another default value breaks no call. */
const withoutDefaults = ({ version, unit }: Side) =>
  version.signatureOf(unit).replace(/=[^,()=>[\]{}]+(?=[,)])/g, "=0");

/** A signature of the form `name<T>(parameter?: type = default): type`, with its types taken apart from the rest. */
function annotatedOf({ version, unit }: Side) {
  const signature = parseSignature(version.signatureOf(unit), unit.name);
  if (!signature) return undefined;
  const parameters = signature.parameters
    .filter(([first]) => first !== "this")
    .map((tokens) => {
      const [declaration, value] = splitAt(tokens, "=");
      const [name, type] = splitAt(declaration, ":");
      const isOptional = value.length > 0 || name.at(-1) === "?";
      return { type, untyped: name.filter((token) => token !== "?").join(" ") + (isOptional ? " = 0" : "") };
    });
  const [, head = "", generics = ""] = /^([^<[]*)(.*)/s.exec(signature.head) ?? [];
  return {
    untyped: `${head}(${parameters.map(({ untyped }) => untyped).join(", ")})`,
    generics,
    parameters: parameters.map(({ type }) => type),
    result: signature.tail.replace(/^(:|->)|=>$/g, "").match(/\w+|=>|\S/g) ?? [],
  };
}

function splitAt(tokens: readonly string[], sign: string): [string[], string[]] {
  const at = outermostIndex(tokens, sign);
  return at === -1 ? [[...tokens], []] : [tokens.slice(0, at), tokens.slice(at + 1)];
}

/** Whether one type plainly takes every value of another: it is a union with all of that one's members. */
function accepts(wider: readonly string[], narrower: readonly string[]): boolean {
  const members = membersOf(wider);
  const has = (member: string) => members.includes(member) || members.includes(`readonly${member}`);
  return members.some((member) => TAKES_ANYTHING.includes(member)) || membersOf(narrower).every(has);
}

function membersOf(union: readonly string[]): string[] {
  // After an arrow, a bar belongs to the function's result.
  if (outermostIndex(union, "=>") !== -1) return [union.join("")];
  const [first, rest] = splitAt(union[0] === "|" ? union.slice(1) : union, "|");
  return [first.join(""), ...(rest.length > 0 ? membersOf(rest) : [])];
}
