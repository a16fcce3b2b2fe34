/** The value under `key`, computed and stored on first use. */
export function remember<K, V>(
  map: { get(key: K): V | undefined; set(key: K, value: V): unknown },
  key: K,
  make: () => V,
): V {
  let value = map.get(key);
  if (value === undefined) {
    value = make();
    map.set(key, value);
  }
  return value;
}

export function append<K, V>(map: Map<K, V[]>, key: K, value: V): void {
  const list = map.get(key);
  if (list) list.push(value);
  else map.set(key, [value]);
}

/** Groups in the order in which their keys first appear. */
export function groupBy<K, V>(values: Iterable<V>, keyOf: (value: V) => K): Map<K, V[]> {
  const groups = new Map<K, V[]>();
  for (const value of values) append(groups, keyOf(value), value);
  return groups;
}

/** Keeps the first value for each key. */
export function uniqueBy<V>(values: Iterable<V>, keyOf: (value: V) => unknown): V[] {
  const firsts = new Map<unknown, V>();
  for (const value of values) {
    const key = keyOf(value);
    if (!firsts.has(key)) firsts.set(key, value);
  }
  return [...firsts.values()];
}

/** Multiset difference: each of `others` removes one value with the same key. */
export function without<V>(values: readonly V[], others: readonly V[], keyOf: (value: V) => string): V[] {
  const unmatched = groupBy(others, keyOf);
  return values.filter((value) => !unmatched.get(keyOf(value))?.pop());
}

/** For an index that is known to be in range, such as an id within one table of facts. */
export function itemAt<V>(list: readonly V[], index: number): V {
  const item = list[index];
  if (item === undefined) throw new RangeError(`no item ${index} among ${list.length}`);
  return item;
}
