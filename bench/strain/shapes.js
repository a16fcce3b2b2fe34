// Projects that strain one thing each. Every one has `main.ts`, which declares `main` and holds the word `needle`.
const lines = (count, line) => Array.from({ length: count }, (_, index) => line(index)).join("\n");

const extension = (body) => `import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
export default function main(pi: ExtensionAPI, bus) {
${body}
}
`;
const handler = (body) => extension(`pi.on("turn_end", (_event, ctx) => {\n${body}\n});`);

function ring(count, module, main) {
  const modules = Array.from({ length: count }, (_, index) => [`m${index}.ts`, module(index, (index + 1) % count)]);
  return { ...Object.fromEntries(modules), "main.ts": main };
}

/** `size` is the large one, and counts what the name says. */
export const SHAPES = {
  lines: {
    size: 20_000,
    files: (count) => ({
      "main.ts": `${lines(count / 5, (n) => `export function f${n}(a) {\n  const b = a + ${n};\n  return f${n >> 1}(b);\n}\n`)}
export function main() { return f1("needle"); }`,
    }),
  },
  methods: {
    size: 5_000,
    files: (count) => ({
      "main.ts": `export class Store {
${lines(count, (n) => `  m${n}() { main("needle"); return this.m${n >> 1}(); }`)}
}
export function main(text) { return new Store().m0(); }`,
    }),
  },
  timers: {
    size: 5_000,
    files: (count) => ({
      "main.ts": handler(lines(count, (n) => `setTimeout(() => ctx.ui.notify("needle ${n}"), 1000);`)),
    }),
  },
  handlers: {
    size: 2_500,
    files: (count) => ({
      "main.ts": extension(
        `function later(run) { setTimeout(run, 1000); }
${lines(count, (n) => `pi.on("turn_end", (_event, ctx) => later(() => ctx.ui.notify("needle ${n}")));`)}`,
      ),
    }),
  },
  listeners: {
    size: 5_000,
    files: (count) => ({
      "main.ts": handler(lines(count, (n) => `process.on("event${n}", () => bus.emit("needle ${n}"));`)),
    }),
  },
  nesting: {
    size: 5_000,
    files: (depth) => ({
      "main.ts": handler(
        `${"setTimeout(() => {\n".repeat(depth)}ctx.ui.notify("needle");\n${"}, 1000);\n".repeat(depth)}`,
      ),
    }),
  },
  barrel: {
    size: 6_000,
    files: (count) => ({
      ...ring(
        count,
        (n, next) => `import { main, f${next} } from "./index";
export function f${n}(run) { return main(run) ?? f${next}(run); }\n`,
        'export function main(run) { setTimeout(run, 1000, "needle"); }\n',
      ),
      "index.ts": `export * from "./main";\n${lines(count, (n) => `export * from "./m${n}";`)}`,
    }),
  },
  cycle: {
    size: 1_000,
    files: (count) =>
      ring(
        count,
        (n, next) => `import { f${next} } from "./m${next}";
export * from "./m${next}";
export function f${n}(run) { setTimeout(run, 1000); return f${next}(run); }\n`,
        `import { f0, absent } from "./m0";\n${handler('f0(() => ctx.ui.notify("needle")); absent();')}`,
      ),
  },
};
