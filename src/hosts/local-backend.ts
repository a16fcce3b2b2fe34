// Answers hosts' requests with engines in this process. The daemon does the same, so its answers cannot differ.
import { withCall } from "../engine/call.js";
import { optimiseLater } from "../syntax/tuning.js";
import type { Answers, Kind, Questions, Request, RequestOptions, ToolCall } from "./daemon/protocol.js";
import { Engines } from "./engines.js";
import { beforeEdit } from "./hooks/before-edit.js";
import { warmUp } from "./warm-up.js";

type Handlers = {
  [K in Kind]: (roots: readonly string[], question: Questions[K], options: RequestOptions) => Promise<Answers[K]>;
};

export class LocalBackend {
  private readonly engines = new Engines({ ownsProcess: true });
  private readonly handlers: Handlers;

  /** @param options `outlivesCalls`: the process goes on even after a command's one call. */
  constructor({ outlivesCalls = false } = {}) {
    optimiseLater();
    const { engines } = this;
    const replyTo = (roots: readonly string[], question: ToolCall, options: RequestOptions) => {
      const { tool, args, oneShot = false, served } = question;
      const toolName = (name: string) => (!served || served.includes(name) ? name : undefined);
      return engines.call(roots, tool, args, { ...options, oneShot, isLast: oneShot && !outlivesCalls, toolName });
    };
    this.handlers = {
      async call(roots, question, options) {
        const reply = await replyTo(roots, question, options);
        return { result: reply.result, text: reply.text() };
      },
      text: async (roots, question, options) => (await replyTo(roots, question, options)).text(),
      review: (roots, hookCall) => beforeEdit(engines.engineFor(roots, true), hookCall, !outlivesCalls),
      async prepare(roots, { index }, options) {
        const engine = engines.engineFor(roots);
        warmUp(engine);
        if (index) await withCall(engine, options, (call) => engine.index.read(call, { patience: "glance" }, () => {}));
        return null;
      },
    };
  }

  ask<K extends Kind>(roots: readonly string[], request: Request<K>, options: RequestOptions): Promise<Answers[K]> {
    return this.handlers[request.kind](roots, request.question, options);
  }

  dispose(): Promise<void> {
    return this.engines.dispose();
  }
}
