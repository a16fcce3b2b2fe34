import type { ServerDescription } from "./catalog.js";

/** Progress comes in runs, with short gaps between one piece of work and the next. */
const GAP_MS = 300;
const DEFAULT_GRACE_MS = 3_000;

/** Follows what a server says, to tell whether its answers across files are whole. A cold one gives no error. */
export class Readiness {
  private signalled = false;
  private readonly running = new Set<string | number>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly rule: ServerDescription["ready"],
    private readonly onChange: () => void,
  ) {}

  get isReady(): boolean {
    return !this.rule || this.signalled;
  }

  /** The server is initialised. Having shown no progress yet does not make it ready. */
  begin(): void {
    if (this.rule?.when === "progress-ends" && this.running.size === 0)
      this.readyIn(this.rule.graceMs ?? DEFAULT_GRACE_MS);
  }

  logged(message: string): void {
    if (this.rule?.when === "logged" && this.matches(message)) this.set(true);
  }

  notified(method: string, parameters: unknown): void {
    if (this.rule?.when !== "notified" || this.rule.method !== method) return;
    if (!this.rule.once || !this.signalled) this.set(this.matches(JSON.stringify(parameters)));
  }

  progressed(token: string | number, kind: string): void {
    if (this.rule?.when !== "progress-ends") return;
    if (kind === "end") this.running.delete(token);
    else this.running.add(token);
    if (this.running.size > 0) this.set(false);
    else this.readyIn(GAP_MS);
  }

  private matches(text: string): boolean {
    return new RegExp(this.rule?.matches ?? "").test(text);
  }

  private readyIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.set(true), ms).unref();
  }

  private set(ready: boolean): void {
    clearTimeout(this.timer);
    this.signalled = ready;
    this.onChange();
  }
}
