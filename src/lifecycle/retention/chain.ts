// Renders a retention chain as readable links, each with a claim that a language server can check.
import { isAssumed } from "../../languages/library.js";
import { holds } from "../../model/lines.js";
import { columnsOf } from "../../model/names.js";
import { clip } from "../../model/text.js";
import { type PlaceId, pathOf, spell } from "../../syntax/flow-facts.js";
import { detachment, spawnerOf } from "../summaries/timing.js";
import { delayOf, stringOf } from "../values/constants.js";
import {
  type CallSite,
  calleeName,
  type FlowFile,
  type FunctionValue,
  type Invocation,
  type Step,
} from "../values/graph.js";
import type { Context } from "../values/witness.js";
import { type Frame, stackOf } from "./late-runs.js";

export interface Spot {
  file: FlowFile;
  at: number;
}

/** The answer that a language server should give if a link is right. */
export type Claim =
  /** The name at the link resolves to `target`. Another answer refutes that, unless `target` may be an override. */
  | { kind: "calls"; target: FunctionValue; isRefutable: boolean }
  /** The name is defined outside the project. Not always refutable, as a model may describe a project function. */
  | { kind: "library"; isRefutable: boolean; callback?: FunctionValue }
  /** The name has the same definition as the one at `as`. */
  | { kind: "same"; as: Spot };

export interface Link extends Spot {
  step: string;
  claim?: Claim;
}

/** The links from a frame's function down to the call that detached it. */
export function chainOf(frame: Frame): Link[] {
  return stackOf(frame).flatMap((each) => [
    ...linksOf(each.steps),
    runLink(each.invocation, each.steps, frame.context),
    ...[spawnerOf(each.invocation) ?? []].flat().map(spawnLink),
  ]);
}

function spawnLink(site: CallSite): Link {
  const claim: Claim = { kind: "library", isRefutable: canBeRefuted(site) };
  return { file: site.file, at: site.call.nameAt, step: calleeName(site), claim };
}

export function linksOf(steps: readonly Step[]): Link[] {
  let key: Spot | undefined;
  return steps.flatMap((step): Link[] => {
    if (step.kind === "argument" && !step.invocation.symbol) {
      const { file, call, target } = step.invocation;
      return [{ file, at: call.nameAt, step: `passed to ${calleeName(step.invocation)}`, claim: callsClaim(target) }];
    }
    if (step.kind === "result" && !step.invocation.symbol) {
      const { file, call, target } = step.invocation;
      const name = calleeName(step.invocation);
      return [{ file, at: call.nameAt, step: `returned by ${name}`, claim: callsClaim(target) }];
    }
    if (step.kind === "stored") {
      const { file, call } = step.site;
      const holder = spell(file.flow, file.place(call.callee).base ?? call.callee);
      return [{ file, at: call.nameAt, step: `kept in ${holder}`, claim: { kind: "library", isRefutable: true } }];
    }
    if (step.kind !== "move") return [];
    const { file, move } = step;
    const here = { file, at: move.at };
    const target = spell(file.flow, move.to);
    if (move.kind === "property") key = here;
    if (move.kind === "destructure") {
      return [{ ...here, step: `destructured as ${target}`, claim: key && { kind: "same", as: key } }];
    }
    const { kind, owner } = file.place(move.to);
    const isDefinition = file.symbolNamedAt(move.at) !== undefined;
    if (move.kind !== "assign" || isDefinition || (kind !== "field" && owner === move.fn)) return [];
    key = { file, at: nameOffset(file, move.to, move.at) };
    return [{ ...key, step: `kept in ${target}`, claim: { kind: "same", as: declarationOf(file, move.to) } }];
  });
}

function callsClaim(target: FunctionValue): Claim {
  const { file, id } = target;
  const unit = file.unitOf(id);
  const owner = unit?.role === "method" && unit.parent !== undefined ? file.facts.units[unit.parent] : undefined;
  const mayOverride =
    owner &&
    file.flow.moves.some(({ kind, fn, at }) => kind === "inherit" && fn === target.fact.parent && holds(owner, at));
  return { kind: "calls", target, isRefutable: !mayOverride };
}

/** A server cannot refute a model matched through an import, or a keyword: at `go f()` it would answer for `f`. */
function canBeRefuted({ file, call }: CallSite): boolean {
  const { name = "" } = file.place(call.callee);
  const isSpelled = columnsOf(name, file.code.text.slice(call.nameAt, call.nameAt + name.length + 1))[0] === 1;
  return isSpelled && file.place(file.slotOf(call.callee)).kind !== "import";
}

/** The offset of the last name in a member chain that begins at `start`. */
function nameOffset(file: FlowFile, place: PlaceId, start: number): number {
  const { fields } = pathOf(file.flow, place);
  return fields.reduce(
    (at, field) =>
      Math.max(at, file.code.text.slice(0, file.source.lines.endOf(file.lineAt(at))).indexOf(field, at + 1)),
    start,
  );
}

const declarationOf = (file: FlowFile, place: PlaceId): Spot => ({ file, at: file.place(place).at });

/** The link for the call that runs a function. `steps` is the function's path to that call. */
export function runLink(invocation: Invocation, steps: readonly Step[], context?: Context): Link {
  const { file, call, target, symbol } = invocation;
  const name = calleeName(invocation);
  const here = { file, at: call.nameAt };
  if (isAssumed(symbol)) return { ...here, step: `passed to ${name}, which by the property's name keeps it` };
  if (symbol?.model.emits)
    return { ...here, step: `called by ${name}("${clip(stringOf(file, call.arguments[0]) ?? "", 40)}")` };
  if ("standsFor" in call)
    return { ...here, step: `read as ${spell(file.flow, call.callee)}`, claim: callsClaim(target) };
  if (symbol) {
    const delay = delayOf(invocation, context);
    const event = stringOf(file, call.arguments[0]);
    const label = delay ? `${name} ${delay}` : event ? `${name}("${clip(event, 40)}")` : name;
    return {
      ...here,
      step: detachment(invocation) ? label : `called by ${name}`,
      claim: { kind: "library", isRefutable: canBeRefuted(invocation), callback: target },
    };
  }
  if (invocation.isOverride) return { ...here, step: `called as ${spell(file.flow, call.callee)}, which it overrides` };
  const isVariable = file.place(call.callee).base === undefined && linksOf(steps).length > 0;
  const stored = steps.find((step) => step.kind === "move" && step.move.kind !== "export");
  const claim: Claim = isVariable
    ? { kind: "same", as: declarationOf(file, call.callee) }
    : stored?.kind === "move" && target.file.unitOf(target.id)?.category === "callback"
      ? { kind: "same", as: { file: stored.file, at: nameOffset(stored.file, stored.move.to, stored.move.at) } }
      : callsClaim(target);
  return { ...here, step: `called as ${spell(file.flow, call.callee) || name}`, claim };
}
