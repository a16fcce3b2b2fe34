// Finds the routes of a file's handlers. This needs the index, since prefixes may be set in other files.
import type { Call } from "../../engine/call.js";
import { append, remember } from "../../model/collections.js";
import { timeoutSignal } from "../../model/timeout.js";
import { withIndex } from "../../outline/indexed.js";
import type { Outline } from "../../outline/outline.js";
import { nameOfRoute } from "../../resolve/wiring/route.js";
import { HAS_ROUTES } from "../../syntax/indexing/terms.js";
import { matchOf } from "../../syntax/indexing/wiring/calls.js";
import type { SourceFile } from "../../workspace/source-file.js";

const WEB_FILE = /(controllers?|handlers?|views|routes?|page)(\.\w+$|\/)/i;
const withFramework = new WeakMap<SourceFile, boolean>();

/** Route names by handle. Waits briefly for the index only if the file seems to use a web framework. */
export async function routeFlags(call: Call, { file, language }: Outline): Promise<Map<string, string[]>> {
  const { languages, workspace } = call.engine;
  const models = languages.named(language)?.routes ?? [];
  const flags = new Map<string, string[]>();
  if (models.length === 0) return flags;
  const showsFramework = () => models.some(({ evidence }) => matchOf(evidence, file.text));
  const isWeb = WEB_FILE.test(file.path) || remember(withFramework, file, showsFramework);
  const signal = AbortSignal.any([call.signal, timeoutSignal(workspace.settings.limits.indexWaitMs)]);
  await withIndex(
    { ...call, signal: isWeb ? signal : call.signal },
    { patience: isWeb ? "brief" : "none" },
    async (index) => {
      const isCurrent = index.view.store.file(file.path)?.hash === file.hash;
      for (const route of isCurrent && (isWeb || index.view.store.countMentions(HAS_ROUTES) > 0)
        ? await index.routes()
        : []) {
        for (const handler of route.handlers.filter(({ path }) => path === file.path)) {
          append(flags, index.edges.resolver.files.unitOf(handler)?.handle ?? "", nameOfRoute(route));
        }
      }
    },
  );
  return flags;
}
