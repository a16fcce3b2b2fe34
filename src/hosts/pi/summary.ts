// A call and its result, each as one line.
import type { Hit } from "../../model/entry.js";
import type { Result } from "../../model/result.js";
import { count, oneLine } from "../../model/text.js";

/** The lists that results share, and what one item of each is called. */
const LISTS = {
  units: "unit",
  risks: "risk",
  findings: "finding",
  hits: "hit",
  reads: "read",
  entries: "result",
  candidates: "candidate",
  symbols: "symbol",
  callbacks: "callback",
  retention: "retention chain",
};

/** The required arguments bare, a path and its line as one place, then the others by name. */
export function callSummary(args: unknown, required: readonly string[] = []): { main: string; rest: string } {
  const given = new Map(Object.entries(args ?? {}).filter(([, value]) => value !== undefined && value !== null));
  if (given.has("path") && given.has("line")) {
    given.set("path", `${given.get("path")}:${given.get("line")}`);
    given.delete("line");
  }
  const plain = (value: unknown) => oneLine(Array.isArray(value) ? value.join(", ") : textOf(value));
  const bare = [...new Set([...required, "pattern", "query", "symbol", "symbols", "path"])].filter((key) =>
    given.has(key),
  );
  const named = [...given].filter(([key]) => !bare.includes(key));
  return {
    main: bare.map((key) => plain(given.get(key))).join(" "),
    rest: named.map(([key, value]) => `${key}=${plain(value)}`).join(" "),
  };
}

const textOf = (value: unknown) => (typeof value === "object" ? JSON.stringify(value) : String(value));

/** What a result holds, by its shape. One of no known shape is summed up by its text's first line. */
export function resultSummary(result: Result, text: string): string {
  const fields: Record<string, unknown> = { ...result };
  if (typeof fields.body === "string") {
    return `${fields.handle || fields.kind}, ${count(fields.body.split("\n").length, "line")}`;
  }
  const counts = Object.entries(LISTS).flatMap(([key, noun]) => {
    const list = fields[key];
    if (!Array.isArray(list) || list.length === 0) return [];
    const total = typeof fields.total === "number" ? fields.total : list.length;
    return `${total > list.length ? `${list.length} of ` : ""}${count(Math.max(total, list.length), noun)}`;
  });
  if (counts.length > 0) return counts.join(", ") + whereabouts(fields.hits ?? fields.findings);
  const [first = "", ...rest] = text.split("\n");
  return rest.length > 0 ? `${first} (+${count(rest.length, "line")})` : first;
}

function whereabouts(list: unknown): string {
  const hits: Hit[] = Array.isArray(list) ? list : [];
  const [first] = hits;
  if (!first) return "";
  if (hits.length === 1) return ` at ${first.path}:${first.line}`;
  const paths = new Set(hits.map((hit) => hit.path));
  return ` in ${paths.size === 1 ? first.path : count(paths.size, "file")}`;
}
