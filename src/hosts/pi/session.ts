import type { CallOptions } from "../../engine/call.js";
import type { Engine } from "../../engine/engine.js";
import { Lifetime } from "../../engine/lifetime.js";
import type { Reply } from "../../tools/registry.js";
import type { Engines } from "../engines.js";

/** What the sessions of one pi process share. */
interface Shared {
  sessions: Set<Session>;
  engines?: Promise<Engines>;
}

/** pi gives its sessions no shared object, so this one is a global, with one for each installed copy. */
function sharedInProcess(): Shared {
  const key = Symbol.for(import.meta.url);
  if (!Reflect.has(globalThis, key)) Reflect.set(globalThis, key, { sessions: new Set() } satisfies Shared);
  return Reflect.get(globalThis, key);
}

/** One conversation's access to the engine, which loads on first use. It keeps no `pi` or `ctx`, as those go stale. */
export class Session {
  /** Our names for the tools that are on, and the names that pi knows them by. */
  readonly served = new Map<string, string>();
  private readonly shared = sharedInProcess();
  private readonly lifetime = new Lifetime();

  open(): void {
    this.shared.sessions.add(this);
  }

  get hasEnded(): boolean {
    return this.lifetime.hasEnded;
  }

  /** Whether any session has needed the engine yet. */
  get isLoaded(): boolean {
    return this.shared.engines !== undefined;
  }

  async engine(cwd: string, lenient = false): Promise<Engine> {
    return (await this.engines()).engineFor([cwd], lenient);
  }

  async call(cwd: string, tool: string, args: unknown, options: CallOptions = {}): Promise<Reply> {
    const toolName = (name: string) => this.served.get(name);
    return this.lifetime.run(options.signal, async (signal) =>
      (await this.engines()).call([cwd], tool, args, { ...options, signal, toolName }),
    );
  }

  /** Cancels its calls. The last session to go ends the engine, unless another is about to take its place. */
  async end({ replaced }: { replaced: boolean }): Promise<void> {
    this.lifetime.end(new Error("The session has ended"));
    this.shared.sessions.delete(this);
    if (replaced || this.shared.sessions.size > 0) return;
    const { engines } = this.shared;
    this.shared.engines = undefined;
    await (await engines)?.dispose();
  }

  private engines(): Promise<Engines> {
    this.lifetime.throwIfEnded();
    this.shared.engines ??= import("../engines.js").then(({ Engines }) => new Engines());
    return this.shared.engines;
  }
}
