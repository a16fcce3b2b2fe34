import { existsSync } from "node:fs";
import path from "node:path";
import type { ToolDefinition } from "@earendil-works/pi-coding-agent";
import { checkedArguments } from "../../tools/call-arguments.js";
import { CORE_TOOLS, type ToolListing } from "../../tools/catalogue.js";
import { annotationsOf, guidanceFor } from "../guidance.js";
import { progressText } from "../terminal.js";
import type { PiModules } from "./modules.js";
import { renderers } from "./render.js";
import type { Session } from "./session.js";

export function piTool(tool: ToolListing, session: Session, modules: PiModules): ToolDefinition {
  const name = session.served.get(tool.name) ?? tool.name;
  return {
    name,
    label: name,
    description: tool.description,
    parameters: tool.parameters,
    // pi checks a call against the schema before `execute` sees it.
    prepareArguments: (args) => checkedArguments(tool, args),
    annotations: annotationsOf(tool),
    // Otherwise a parallel edit by pi's own tool could overwrite ours.
    executionMode: tool.writes ? "sequential" : undefined,
    promptSnippet: CORE_TOOLS.includes(tool.name) || tool.writes ? tool.description.split(/[.:;] /)[0] : undefined,
    promptGuidelines: guidanceFor(tool.name, name),
    ...renderers(tool, name, modules),
    async execute(_id, args, signal, onUpdate, { cwd }) {
      const reply = await session.call(cwd, tool.name, withoutMentionSigns(args, cwd), {
        signal,
        onProgress: (progress) =>
          onUpdate?.({ content: [{ type: "text", text: progressText(progress) }], details: undefined }),
      });
      return { content: [{ type: "text", text: reply.text() }], details: reply.result };
    },
  };
}

/** In pi a user mentions a file as `@path`, and models pass that on. A folder such as `@types` keeps its sign. */
function withoutMentionSigns(args: unknown, cwd: string): object {
  const plain = (given: unknown): unknown => {
    if (Array.isArray(given)) return given.map(plain);
    const isMention = typeof given === "string" && given.startsWith("@") && !existsSync(path.resolve(cwd, given));
    return isMention ? given.slice(1) : given;
  };
  const entries = Object.entries(args ?? {});
  const inField = (key: string, value: unknown) => {
    if (key === "edits" && Array.isArray(value)) return value.map((edit) => withoutMentionSigns(edit, cwd));
    return /^(paths?|to)$/.test(key) ? plain(value) : value;
  };
  return Object.fromEntries(entries.map(([key, value]) => [key, inField(key, value)]));
}
