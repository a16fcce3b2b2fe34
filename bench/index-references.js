// Compares the exact and likely references of `trace`, with no server, with those of the language server.
// Usage: node bench/index-references.js ROOT LANGUAGE [SAMPLES] [--misses]
import { withCall } from "../dist/engine/call.js";
import { FileRoles } from "../dist/languages/file-roles.js";
import { findSymbol } from "../dist/outline/lookup/find-symbol.js";
import { syntaxOutline } from "../dist/outline/outline-of.js";
import { open, sampleOf } from "./support.js";

const [root, language, samples = "100"] = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
const { engine, call } = open(root);
const roles = new FileRoles();

/** The server's uses of an entry as `path:line`, less declarations and comments, which are no uses. */
function serverReferences({ path, handle }, openToo) {
  return withCall(engine, {}, async (context) => {
    const { snapshot, signal } = context;
    const [{ outline, unit }] = (await findSymbol(context, handle, { path })).found;
    const session = await engine.servers.session(outline.file, { semantic: "wait", snapshot, signal });
    const others = openToo.map((other) => snapshot.read(other));
    const answer = session.ok
      ? await session.value.references(outline.file, outline.file.lines.positionAt(unit.nameAt), others)
      : session;
    if (!answer.ok) {
      // Such as a file that the build's settings leave out.
      console.log(`skipped ${handle}: ${answer.reason}`);
      return undefined;
    }
    const uses = new Set();
    for (const { absolute, start } of answer.value) {
      const file = snapshot.tryRead(absolute);
      if (!file.ok) continue;
      const { units, facts } = await syntaxOutline(context, file.value);
      const offset = file.value.lines.offsetAt(start);
      const isDeclaration = units.some(({ category, nameAt }) => category === "symbol" && nameAt === offset);
      const isComment = facts?.comments.some(({ start, end }) => start <= offset && offset < end);
      if (!isDeclaration && !isComment) uses.add(`${file.value.path}:${start.line}`);
    }
    return uses;
  });
}

async function everyEntry(kind) {
  const entries = [];
  for (let total = 1; entries.length < total; ) {
    const page = await call("symbol_search", { kinds: [kind], language, limit: 5000, offset: entries.length });
    entries.push(...page.entries);
    total = page.total;
  }
  // Servers disagree on whether making an object is a use of its constructor.
  return entries.filter(
    ({ path, name, kind }) => roles.roleOf(path) === "source" && kind !== "constructor" && !name.startsWith("__"),
  );
}

await call("workspace_index", { action: "build" });
const tallies = { function: { both: 0, ours: 0, theirs: 0 }, method: { both: 0, ours: 0, theirs: 0 } };
for (const [kind, tally] of Object.entries(tallies)) {
  for (const entry of sampleOf(await everyEntry(kind), samples / 2)) {
    const { hits } = await call("trace", {
      path: entry.path,
      symbol: entry.handle,
      direction: "references",
      semantic: "off",
      limit: 5000,
    });
    const firm = new Map(
      hits.filter(({ confidence }) => confidence !== "name-only").map((hit) => [`${hit.path}:${hit.line}`, hit]),
    );
    // A server looks only in the projects of the files that it has open.
    const theirs = await serverReferences(entry, [...new Set(hits.map(({ path }) => path))].slice(0, 50));
    if (!theirs) continue;
    tally.both += [...firm.keys()].filter((place) => theirs.has(place)).length;
    tally.ours += firm.size;
    tally.theirs += theirs.size;
    if (!process.argv.includes("--misses")) continue;
    for (const [place, hit] of firm)
      if (!theirs.has(place)) console.log(`extra ${entry.handle} ${place} (${hit.resolvedBy}) ${hit.context}`);
    for (const place of theirs) if (!firm.has(place)) console.log(`missed ${entry.handle} ${place}`);
  }
}
const sum = (field) => tallies.function[field] + tallies.method[field];
const rows = { ...tallies, all: { both: sum("both"), ours: sum("ours"), theirs: sum("theirs") } };
console.log(`against ${engine.servers.running().map(({ id }) => id)}`);
for (const [kind, { both, ours, theirs }] of Object.entries(rows)) {
  console.log(
    `${kind}: precision ${(both / ours).toFixed(3)}, recall ${(both / theirs).toFixed(3)} of ${theirs} references`,
  );
}
await engine.dispose();
