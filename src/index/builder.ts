import { setImmediate as nextTurn } from "node:timers/promises";
import type { FileSource, Reading } from "./file-source.js";
import type { StoreWriter } from "./writer.js";

/** The size of a batch. Larger ones block the main thread for longer, and smaller ones need more commits. */
const UNITS_PER_WRITE = 600;
const FILE_OVERHEAD_UNITS = 6;

/** Indexes the files that it is given, using the parser threads. */
export class Builder {
  private readonly waiting = new Set<string>();
  private urgent = new Set<string>();
  /** One iterator is reused, since a new one would first skip over every deleted entry. */
  private inOrder = this.waiting.values();
  private readonly underway = new Set<{ path: string }>();
  private unwritten: { ticket: { path: string }; reading: Reading }[] = [];
  private unwrittenUnits = 0;
  private lanes = 0;
  private stopped = false;

  constructor(
    private readonly writer: StoreWriter,
    private readonly source: FileSource,
    private readonly laneLimit: number,
    private readonly events: { onWrite(): void; onFailure(error: unknown): void },
  ) {}

  get remaining(): number {
    return this.waiting.size + this.underway.size;
  }

  isPending(path: string): boolean {
    return this.waiting.has(path) || [...this.underway].some((ticket) => ticket.path === path);
  }

  add(paths: Iterable<string>): void {
    for (const path of paths) this.waiting.add(path);
    for (let idle = Math.min(this.laneLimit - this.lanes, this.waiting.size); idle > 0; idle--) {
      this.lanes++;
      this.runLane().catch(this.events.onFailure);
    }
  }

  /** Moves files that are waiting to the front, ahead of those that earlier queries asked for. */
  prioritize(paths: readonly string[]): void {
    if (paths.length === 0) return;
    this.urgent = new Set([...paths.filter((path) => this.waiting.has(path)), ...this.urgent]);
  }

  /** Removes files from the queue, including those that are being read. */
  drop(isUnwanted: (path: string) => boolean): void {
    for (const path of this.waiting) if (isUnwanted(path)) this.waiting.delete(path);
    for (const ticket of this.underway) if (isUnwanted(ticket.path)) this.underway.delete(ticket);
  }

  stop(): void {
    this.stopped = true;
  }

  private async runLane(): Promise<void> {
    try {
      for (let path = this.take(); path !== undefined; path = this.take()) {
        const ticket = { path };
        const isAwaited = this.urgent.delete(path) && this.urgent.size <= this.laneLimit;
        this.underway.add(ticket);
        const reading = await this.source.read(path, this.writer.versionOf(path));
        // An unchanged file needs no worker, so without this pause the loop would starve other calls.
        await nextTurn();
        if (this.stopped) return;
        this.unwritten.push({ ticket, reading });
        this.unwrittenUnits += FILE_OVERHEAD_UNITS + (reading.record?.summary?.units.length ?? 0);
        if (isAwaited || this.unwrittenUnits >= UNITS_PER_WRITE || this.waiting.size === 0) this.write();
      }
    } finally {
      this.lanes--;
    }
  }

  private take(): string | undefined {
    if (this.stopped || this.waiting.size === 0) return undefined;
    for (const path of this.urgent) {
      if (this.waiting.delete(path)) return path;
      this.urgent.delete(path);
    }
    let next = this.inOrder.next();
    if (next.done) {
      this.inOrder = this.waiting.values();
      next = this.inOrder.next();
    }
    if (!next.done) this.waiting.delete(next.value);
    return next.value;
  }

  private write(): void {
    const batch = this.unwritten.filter(({ ticket }) => this.underway.has(ticket));
    this.unwritten = [];
    this.unwrittenUnits = 0;
    // Each file is checked under the write lock, so no process can put an old version over a newer one.
    this.writer.write(() => {
      for (const { reading } of batch) {
        if (!this.source.isUnchanged(reading) || !this.store(reading)) this.waiting.add(reading.path);
      }
    });
    for (const { ticket } of batch) this.underway.delete(ticket);
    if (this.remaining === 0) this.writer.purge();
    this.events.onWrite();
  }

  /** False if the file has to be read again. */
  private store({ path, record, unchanged }: Reading): boolean {
    const stored = this.writer.versionOf(path);
    if (record?.hash && stored?.hash === record.hash && stored.recipe === record.recipe) {
      this.writer.restamp(stored.id, record.stamp);
      return true;
    }
    if (unchanged) return false;
    if (stored) this.writer[record ? "remove" : "forget"](stored.id);
    if (record) this.writer.add(record);
    return true;
  }
}
