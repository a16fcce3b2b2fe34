// The `missing-cleanup` findings for the connections and subscriptions of a hook that returns no cleanup.
import type { PlaceId } from "../../syntax/flow-facts.js";
import type { FunctionValue, LibraryCall } from "../graph.js";
import { isDropped } from "../timing.js";
import { callbackOf, describeStart } from "./cleanup.js";
import { emitterOf, emitterSlotOf } from "./listeners.js";
import type { Owner } from "./owners.js";
import type { Hazard } from "./rule.js";

export function* leftOpen(hook: FunctionValue, owner: Owner | undefined): Generator<Hazard> {
  const { file, id, fact } = hook;
  if (fact.results.length > 0 || !owner) return;
  for (const start of file.within(id, "calls").flatMap((call) => file.modelled(call))) {
    const isConnection = staysOpen(start, owner);
    if (!isConnection && !staysSubscribed(start)) continue;
    yield {
      rule: "missing-cleanup",
      severity: "warning",
      file,
      at: start.call.nameAt,
      problem: `${describeStart(start)} is never ${isConnection ? "closed" : "undone"}, so its callbacks go on running after the effect has ended`,
      advice: "End it in the cleanup.",
      subject: hook,
    };
  }
}

/** Only the hook has the connection, or its component has no cleanup at all. */
function staysOpen({ file, call, symbol }: LibraryCall, { endings }: Owner): boolean {
  if (!symbol.model.opens) return false;
  const holders = file.movesOutOf(call.results[0] ?? -1).map(({ to }) => to);
  const staysHere = (holder: PlaceId) =>
    file.place(holder).kind === "local" && file.usesOf(holder).every(({ place }) => place !== holder);
  return holders.length > 0 && (holders.every(staysHere) || endings.size === 0);
}

/** As in `auth.onChange(listener)`, whose result is the means to end it. */
function staysSubscribed(start: LibraryCall): boolean {
  const { file, call, symbol } = start;
  if (!symbol.model.persists || emitterOf(start) === undefined || !callbackOf(start)) return false;
  const isService = ["global", "import"].includes(file.place(emitterSlotOf(start)).kind);
  return isService && isDropped(start) && file.follows("handlerNames", file.place(call.callee).name);
}
