// Starting parser threads costs more than most tests do, so the engines of one test process share them.
import { remember } from "../../src/model/collections.js";
import { ParserPool } from "../../src/syntax/parser-pool.js";
import { DEFAULT_LIMITS } from "../../src/workspace/settings-schema.js";

/** Keeps its threads when an engine has no more use for them. They end with the process. */
class SharedPool extends ParserPool {
  override releaseIdle() {}
  override async dispose() {}
}

const pools = new Map();

/** An engine keeps its own threads if its settings change what they load, or make them time out sooner. */
export function useSharedParsers(engine) {
  const { models, grammars, limits } = engine.workspace.settings;
  if (models.length > 0 || grammars || limits.parseMs < DEFAULT_LIMITS.parseMs) return;
  engine.syntax.pool = remember(pools, `${limits.parseMs} ${limits.parserWorkers}`, () => new SharedPool(limits));
}
