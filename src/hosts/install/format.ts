export type KeyPath = readonly (string | number)[];

/** Edits a config's text in place, so that its comments and layout stay. The text ends its lines in LF. */
export interface ConfigFormat {
  /** Throws for text that does not parse. */
  parse(text: string): unknown;
  /** Makes the tables that are missing on the way. An index past the end of a list appends. */
  set(text: string, keys: KeyPath, value: unknown): string;
  remove(text: string, keys: KeyPath): string;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const valueAt = (value: unknown, keys: KeyPath): unknown =>
  keys.reduce((node, key) => (typeof node === "object" && node !== null ? Reflect.get(node, key) : undefined), value);

/** A value inside the tables and lists that the keys name. */
export const nested = (keys: KeyPath, value: unknown): unknown =>
  keys.reduceRight((inner, key) => (typeof key === "number" ? [inner] : { [key]: inner }), value);

/** A copy with a value set, or removed if it is undefined. */
export function withValue(node: unknown, [key, ...rest]: KeyPath, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(node, [key]), rest, value);
  const added = inner === undefined ? [] : [inner];
  if (typeof key === "number") return (Array.isArray(node) ? node : []).toSpliced(key, 1, ...added);
  const table = { ...(isTable(node) ? node : {}), [key]: inner };
  if (inner === undefined) delete table[key];
  return table;
}
