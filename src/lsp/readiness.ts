import type { ServerDescription } from "./catalog.js";

/** Servers report several tasks in a row, with short gaps between them. */
const GAP_MS = 300;
const DEFAULT_GRACE_MS = 3_000;

/** Tracks whether a server has loaded the project. Until then it gives incomplete answers rather than errors. */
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

  /** Called after `initialize`. Progress may start late, so readiness waits for a grace period. */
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
