const DEEPEST = 200;

/**
 * Remembers lists that are defined in terms of each other. A list that is asked for while it is being made counts as
 * empty, and what was made from that is forgotten afterwards, so that no answer depends on the questions before it.
 */
export class CyclicMemo<Key, Item> {
  private readonly settled = new Map<Key, readonly Item[]>();
  private readonly provisional = new Map<Key, readonly Item[]>();
  private readonly open = new Set<Key>();
  private cuts = 0;

  get(key: Key, make: () => readonly Item[]): readonly Item[] {
    const settled = this.settled.get(key);
    if (settled) return settled;
    if (this.open.has(key) || this.provisional.has(key) || this.open.size >= DEEPEST) {
      this.cuts++;
      return this.provisional.get(key) ?? [];
    }
    const cutsBefore = this.cuts;
    this.open.add(key);
    const items = make();
    this.open.delete(key);
    (this.cuts === cutsBefore ? this.settled : this.provisional).set(key, items);
    if (this.open.size === 0) this.provisional.clear();
    return items;
  }
}
