import type { Theme, ToolDefinition } from "@earendil-works/pi-coding-agent";
import type { Component } from "@earendil-works/pi-tui";
import type { Result } from "../../model/result.js";
import { oneLine } from "../../model/text.js";
import type { ToolListing } from "../../tools/catalogue.js";
import { layOut, type Style } from "../layout.js";
import { printable } from "../terminal.js";
import type { PiModules } from "./modules.js";
import { callSummary, resultSummary } from "./summary.js";

type Renderers = Pick<ToolDefinition, "renderCall" | "renderResult">;

/** A call on one line; its result on one line when collapsed, and whole when expanded. */
export function renderers(tool: ToolListing, name: string, modules: PiModules): Renderers {
  const { Text, truncateToWidth } = modules.tui;
  const line = (text: string): Component => ({
    render: (width) => [truncateToWidth(text, width, "…")],
    invalidate() {},
  });
  return {
    renderCall(args, theme, { expanded }) {
      const { main, rest } = callSummary(args, tool.parameters.required);
      const parts = [
        theme.fg("toolTitle", theme.bold(name)),
        main && theme.fg("accent", printable(main)),
        rest && theme.fg("muted", printable(rest)),
      ];
      const text = parts.filter(Boolean).join(" ");
      return expanded ? new Text(text, 0, 0) : line(text);
    },

    renderResult({ content, details }, { expanded, isPartial }, theme, { isError, keyHint }) {
      const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");
      if (isError || isPartial || !isResult(details)) {
        const shown = theme.fg(isError ? "error" : "muted", printable(expanded ? text : oneLine(text)));
        return expanded ? new Text(shown, 0, 0) : line(shown);
      }
      if (expanded) return new Text(layOut(text, details, styleOf(theme, modules)).join("\n"), 0, 0);
      const summary = printable(resultSummary(details, text));
      const needsStatus = details.status !== "complete" && !summary.startsWith(details.status);
      const status = needsStatus ? theme.fg("warning", `${details.status}: `) : "";
      return line(`${status}${theme.fg("toolOutput", summary)} (${keyHint("app.tools.expand", "to expand")})`);
    },
  };
}

/** A saved session may hold anything under a tool's name. */
function isResult(details: unknown): details is Result {
  return typeof details === "object" && details !== null && "status" in details;
}

function styleOf(theme: Theme, { agent }: PiModules): Style {
  return {
    plain: (text) => theme.fg("toolOutput", text),
    path: (text) => theme.fg("accent", text),
    number: (text) => theme.fg("muted", text),
    quiet: (text) => theme.fg("dim", text),
    warning: (text) => theme.fg("warning", text),
    source: (lines, path) => agent.highlightCode(lines.join("\n"), agent.getLanguageFromPath(path)),
  };
}
