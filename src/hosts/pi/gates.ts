import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { messageOf } from "../../model/errors.js";
import type { Gatekeeper } from "./gatekeeper.js";
import type { PiModules } from "./modules.js";
import type { Session } from "./session.js";

/** Wires the gates to pi's events. Their code loads with the first tool call. */
export function addGates(pi: ExtensionAPI, session: Session, modules: PiModules): void {
  let loading: Promise<Gatekeeper> | undefined;
  const reported = new Set<string>();

  // A handler that throws would block the call, so a failure goes to the user instead, once.
  const failingOpen =
    <Event, Answer>(handle: (keeper: Gatekeeper, event: Event, ctx: ExtensionContext) => Answer | Promise<Answer>) =>
    async (event: Event, ctx: ExtensionContext) => {
      try {
        loading ??= import("./gatekeeper.js").then(({ Gatekeeper }) => new Gatekeeper(session, modules));
        return await handle(await loading, event, ctx);
      } catch (error) {
        const message = `Sightline's gates failed, and let the call through: ${messageOf(error)}`;
        if (!session.hasEnded && !ctx.signal?.aborted && !reported.has(message)) ctx.ui.notify(message, "warning");
        reported.add(message);
        return undefined;
      }
    };
  const forget = failingOpen((keeper, _event: unknown, ctx) => keeper.forget(ctx));

  pi.on(
    "tool_call",
    failingOpen((keeper, event, ctx) => keeper.before(event, ctx)),
  );
  pi.on(
    "tool_result",
    failingOpen((keeper, event, ctx) => keeper.after(event, ctx)),
  );
  // Unlike a result, this also comes for a call that another extension blocks.
  pi.on(
    "tool_execution_end",
    failingOpen((keeper, { toolCallId }) => void keeper.planned.delete(toolCallId)),
  );
  pi.on("session_compact", forget);
  pi.on("session_tree", forget);
}
